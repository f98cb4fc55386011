"""Times as people write them, and the ways of writing them that have two meanings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from regulab.data.expression import FloatArray
from regulab.data.readers.headings import END, START, UNITS

_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400, "w": 604800, "mo": 2629800, "y": 31557600}
_UNIT = "|".join(UNITS)
_NUMBER = (
    r"(?P<number>(?<![^\s_])\d[\d.]*-\d[\d.]*(?= ?[a-z])"  # a window: 2-4h
    r"|(?:(?<![^\s_=(-])-)?(?:\d+(?:[.,p]\d+)?|(?<![^\W_])\.\d+)(?:e[+-]\d+)?)"
)
_PREFIX = rf"{START}(?P<prefix>time[ _]?point|time|tp|zt|ct|t|hour|hr|day|week|month|min|[dh])"
_FROM_SUREST = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{START}(?P<number>\d+(?:h\d\d|(?::\d\d){{1,2}}))(?:min|m)?{END}",
        rf"(?:^x|{START}(?P<prefix>time|t)(?P<dash>-)?)?{_NUMBER}"
        rf"(?:[ _.](?!(?-i:[A-Z]){END}))?(?P<unit>{_UNIT}){END}",
        rf"{_PREFIX}(?:(?P<dash>[-.])|(?<!{START}[dh])[ _=])?{_NUMBER}{END}",
        rf"(?:^x|{START}(?<!\d\.)){_NUMBER}{END}",
        rf"{_NUMBER}$",
    )
]


class Written(NamedTuple):
    """A time within a label: its parts as written, and the text on either side."""

    number: str
    unit: str = ""
    prefix: str = ""
    dash: str = ""
    before: str = ""
    after: str = ""

    @property
    def is_marked(self) -> bool:
        """Whether anything says that the number is a time, or it is all that the label holds."""
        return bool(self.unit or self.prefix or not self.before + self.after)


def find_times(label: str) -> list[Written]:
    """The candidates for a label's time, from among those written in the surest way."""
    label = unicodedata.normalize("NFKC", label).replace("\u2212", "-").replace("\u2013", "-")
    found = next(filter(None, (list(pattern.finditer(label)) for pattern in _FROM_SUREST)), [])
    candidates = []
    for match in found:
        part = match.groupdict("").get
        number, prefix = match["number"].lower(), (part("prefix") or "").lower()
        word = "h" if re.search("[h:]", number) or prefix in ("zt", "ct") else prefix
        unit = UNITS.get((part("unit") or word).lower(), "")
        sides = label[: match.start()], label[match.end() :]
        candidates.append(Written(number, unit, prefix, part("dash") or "", *sides))
    return candidates


def is_time(label: str) -> bool:
    """Whether a label is a time and nothing else."""
    return any(not time.before + time.after for time in find_times(label))


def _value(number: str) -> float:
    if window := re.fullmatch(r"([\d.]+)-([\d.]+)", number):  # embryos of 2 to 4 h count as 3 h
        return (_value(window[1]) + _value(window[2])) / 2
    parts = re.split("[h:]", re.sub("[,p]", ".", number))
    return sum(float(part) / 60**place for place, part in enumerate(parts))


def _second_meanings(times: Sequence[Written]) -> Iterator[tuple[str, list[Written]]]:
    """Each reason to doubt the plain reading of these times, with the likelier reading."""
    plain, numbers = list(times), {time.number for time in times}
    units = {time.unit for time in times if _value(time.number)}
    if "m" in units and units & {"d", "w", "mo", "y"}:
        months = [time._replace(unit="mo") if time.unit == "m" else time for time in times]
        yield "'m' could be minutes or months", months
    if "" in units and len(units) > 1:
        yield "only some times have a unit", plain

    values = sorted(set(map(_value, numbers)))
    pairs = {found.groups() for n in numbers if (found := re.match(r"(\d+)[.,](\d+)$", n))}
    edges = list(chain(*sorted((int(start), int(end)) for start, end in pairs)))
    if len(pairs) == len(numbers) > 2 and edges == sorted(edges) and edges[0] < edges[1]:
        windows = [time._replace(number=re.sub("[.,]", "-", time.number)) for time in times]
        yield "a time like 8.10 could be a decimal or a window from 8 to 10", windows
    # As in c1.4h, in WT.1.4h, and in 4.1, 4.2, 8.1, 8.2, where 4.1 may be replicate 1 of time 4.
    wholes, parts = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    crossed = (
        len(pairs) == len(wholes) * len(parts)
        and len(wholes) > 1
        and parts - {"0", "5", "00", "50"}
    )
    glued = len(pairs) == len(numbers) and any(t.before[-1:].isalpha() for t in times)
    separating = pairs and any("." in time.before + time.after for time in times)
    if glued or separating or (crossed and len(pairs) > 2 and np.ptp(np.diff(values)) > 1e-9):
        yield "the point could be a decimal mark or could separate two numbers", plain
    starts = [number.split("-")[0] for number in numbers if re.match(r"[\d.]+-", number)]
    if len(set(starts)) < len(starts):
        yield "a time like 1-4h could be a window or two separate numbers", plain
    if any(re.fullmatch(r"[1-9]\d?,\d\d0", number) for number in numbers):
        whole = [time._replace(number=time.number.replace(",", "")) for time in times]
        yield "a time like 1,500 could be 1500 or 1.5", whole
    if ":" in times[0].number and _value(times[0].number):
        yield "the times could be times of day", plain

    # Whoever pads 05h to two digits pads 01h too, and whoever writes wt.5h also writes wt.1h.
    width = {
        time: min(len(re.split(r"\D", t.number)[0]) for t in times if t.unit == time.unit)
        for time in times
        if re.fullmatch(r"0\d+", time.number) and int(time.number)
    }
    odd = {time for time in width if width[time] < len(time.number)}
    dotted = {time for time in times if (time.before + time.dash).endswith(".")}
    if 2 * len(dotted) < len(set(times)):
        odd |= dotted
    if odd:
        halves = [
            t._replace(number="." + t.number.removeprefix("0")) if t in odd else t for t in times
        ]
        yield "a time like 05h could be 5 or 0.5", halves

    in_a_row = len(values) > 2 and all(after - before == 1 for before, after in pairwise(values))
    if any(len(time.prefix) == 1 and (time.prefix != "t" or not time.unit) for time in times):
        units = set()  # D1 may be a donor
    if in_a_row and units <= {""} and any(t.prefix or t.before or t.after for t in times):
        yield "the numbers may only count the samples", plain
    if values[0] and not all(time.is_marked or not _value(time.number) for time in times):
        yield "nothing shows that the numbers are times", plain


def read_times(times: Sequence[Written], sure: bool = False) -> tuple[FloatArray, str, str]:
    """The times in the unit used most, that unit, and (unless `sure`) any reason to doubt them."""
    doubt, times = next(_second_meanings(times) if not sure else iter(()), ("", list(times)))
    # T-1 is negative beside T0, but not beside T-0.
    undashed = {time.prefix for time in times if not time.dash}
    values = np.array([_value(time.number) for time in times])
    values[[time.dash == "-" and time.prefix in undashed for time in times]] *= -1
    units = ["min" if time.unit == "m" else time.unit for time in times]
    uses = Counter(sorted(filter(None, units)))
    unit = max(uses, key=uses.__getitem__, default="")
    if len(uses) > 1:
        values = values * [_SECONDS[own or unit] for own in units] / _SECONDS[unit]
    return values + 0.0, unit, doubt
