"""Takes the real Workbench through a grid of settings, and keeps what it shows at each."""

import hashlib
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
from scipy.special import logit
from tqdm import tqdm

import regulab as rl
from regulab.apps.shared import Canvas

NOTHING = "nothing"
CHANGES: dict[str, dict[str, Any]] = {
    NOTHING: {},
    "2 replicates": {"replicates": 2},
    "add a knock-out of ANT": {"perturbation": "knock-out"},
    "only 7 samples": {"times": (0, 3, 6, 9, 12, 15, 18)},
    "only 4 samples": {"times": (0, 6, 12, 18)},
}
PAPER, PAPER_IN_FULL = "paper", "paper-in-full"
USUAL_THRESHOLD = 0.5
_PHONE, _LAPTOP = 380, 860  # widths of the top canvas
_DENSITY = 2
_POINTS_OF_A_PIN = 60


@dataclass(frozen=True)
class Grid:
    """Where the front page's controls can stand. Each starts at its first value.

    Attributes:
        changes: keys of `CHANGES`. They are made only to one condition without bystanders.
        thresholds: probabilities. This control starts at `USUAL_THRESHOLD`.
        false_positives: how many can be opened in each frame. So can one missed link.
        yeast_tfs: how many are offered, or None for all.
        papers: `PAPER`, then `PAPER_IN_FULL`, as far as they are offered.
    """

    overlaps: tuple[float, ...]
    conditions: tuple[int, ...]
    bystanders: tuple[float, ...]
    changes: tuple[str, ...]
    thresholds: tuple[float, ...]
    false_positives: int
    yeast_tfs: int | None
    papers: tuple[str, ...]

    def points(self) -> Iterator[tuple[float, int, float, str]]:
        """Each overlap, number of conditions, share of bystanders and change."""
        for point in product(self.overlaps, self.conditions, self.bystanders, self.changes):
            if point[1:3] == (1, 0) or point[3] == NOTHING:
                yield point


FULL = Grid(
    overlaps=(0, 0.25, 0.5, 0.75, 1),
    conditions=(1, 2, 3),
    bystanders=(0, 0.3, 0.6),
    changes=tuple(CHANGES),
    thresholds=(0.05, 0.2, USUAL_THRESHOLD, 0.9, 0.99),
    false_positives=3,
    yeast_tfs=None,
    papers=(PAPER, PAPER_IN_FULL),
)
DRAFT = Grid((0, 1), (1, 2), (0,), (NOTHING,), (USUAL_THRESHOLD, 0.9), 1, 2, ())


@dataclass
class Recording:
    """What the Workbench showed. A place is [x, y], in fractions of a picture from its top left.

    Attributes:
        frames: by the values of a grid's point, joined with "|", or by one of its `papers`.
        yeast: each TF's picture, the Workbench's own choice first.
        files: by name, which is a hash of the content, so that no picture is kept twice.
    """

    frames: dict[str, dict[str, Any]] = field(default_factory=dict)
    yeast: dict[str, dict[str, Any]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)

    def picture(self, canvas: Canvas, ring: str | None = None) -> dict[str, Any]:
        """Store what is on this canvas. Give its file, its alt text and the place of a handle."""
        file = io.BytesIO()
        canvas.picture.save(file, "webp", quality=75)
        name = f"{hashlib.sha256(file.getvalue()).hexdigest()[:12]}.webp"
        self.files[name] = file.getvalue()
        picture = {"file": name, "alt": canvas.alt_text}
        return picture | {"ring": _places(canvas.widget.targets[ring])[0]} if ring else picture


def record(grid: Grid) -> Recording:
    """Run the Workbench at every point of the grid, and on the paper's experiments."""
    recording, app = Recording(), rl.apps.Workbench()
    try:
        app.wait()
        picker, (_, (heat, roc, yeast, gene)) = app.controls["yeast_tf"], app.canvases
        for canvas in (heat, roc, yeast, gene):
            canvas.resize(canvas.width, _DENSITY)
        for tf in [*dict.fromkeys([picker.value, *picker.options])][: grid.yeast_tfs]:
            picker.value = tf
            recording.yeast[tf] = recording.picture(yeast)
        unchanged = {name: app.settings[name] for change in CHANGES.values() for name in change}
        fooled: list[str] = []  # lesson 0 follows these genes while it repairs the experiment
        for point in tqdm([*grid.points()], "Recording the Workbench", disable=None):
            overlap, conditions, bystanders, change = point
            settings = {"overlap_1": overlap, "conditions": conditions, "bystanders": bystanders}
            app.set(**settings, **unchanged | CHANGES[change])
            frame = _frame(app, grid, recording, followed=() if bystanders else fooled)
            recording.frames["|".join(map(str, point))] = frame
            if point == (1, 1, 0, NOTHING):
                fooled = [*frame["mistakes"]]
        for name, press in ((PAPER, app.paper_experiments), (PAPER_IN_FULL, app.full_posterior)):
            if name in grid.papers:
                press()
                recording.frames[name] = _frame(app, grid, recording)
    finally:
        app.close()
    return recording


def _frame(
    app: rl.apps.Workbench, grid: Grid, recording: Recording, followed: Iterable[str] = ()
) -> dict[str, Any]:
    run, picture = app.awaited(), recording.picture
    (profiles,), (heat, roc, _, gene) = app.canvases
    frame: dict[str, Any] = {
        "aucs": {**run.roc.auc_by_tf, "pooled": run.roc.auc},
        "curve": _pooled_curve(run.roc),
        "box": _unit_square(roc),
        "summary": run.summary(),
        "thresholds": [],
        "genes": {},
    }
    for name, width in (("phone", _PHONE), ("laptop", _LAPTOP)):
        profiles.resize(width, _DENSITY)
        app.wait()
        frame[name] = picture(profiles, "BEE's pulse in c1")
    for probability in grid.thresholds:
        app.controls["threshold"].value = float(logit(probability))
        counts = app.confusion
        words = (
            f"For {app.controls['ranked'].value}, {counts.true_positives} true and "
            f"{counts.false_positives} false links are called, and {counts.false_negatives} missed."
        )
        view = {"heat": picture(heat, "the cut in the ranking"), "roc": picture(roc, "threshold")}
        frame["thresholds"].append(view | {"words": words})
    app.controls["threshold"].value = float(logit(USUAL_THRESHOLD))
    frame["mistakes"] = _marks(heat, "false positives", grid.false_positives)
    frame["mistakes"] |= _marks(heat, "missed links", 1)
    for name in dict.fromkeys([*frame["mistakes"], *followed]):
        app.inspect(name)
        words = app.explanation  # which waits for the pictures
        view = {"heat": picture(heat, "the cut in the ranking"), "gene": picture(gene)}
        frame["genes"][name] = view | {"words": words}
    app.inspect(None)
    return frame


def _marks(heat: Canvas, kind: str, count: int) -> dict[str, list[float]]:
    """The places of some genes that are marked beside the heat map, spread evenly over them all."""
    if (spots := heat.widget.targets.get(kind)) is None:
        return {}
    genes, places = re.findall(r"(\w+), rank", "\n".join(spots["labels"])), _places(spots)
    chosen = ((np.arange(count) + 0.5) / count * len(genes)).astype(int)
    return {genes[index]: places[index] for index in chosen}


def _places(target: dict[str, Any]) -> list[list[float]]:
    return np.frombuffer(target["places"], "<f4").astype(float).reshape(-1, 2).round(3).tolist()


def _unit_square(roc: Canvas) -> list[float]:
    """The left, top, right and bottom of the rates from 0 to 1, where a pinned curve is drawn."""
    figure = roc.figure
    corners = figure.axes[0].transData.transform([(0, 1), (1, 0)]) / figure.bbox.size
    return (corners * (1, -1) + (0, 1)).round(4).ravel().tolist()


def _pooled_curve(roc: rl.Roc) -> list[list[float]]:
    rates = roc.curves.query("tf == 'pooled'")[["false_positive_rate", "true_positive_rate"]]
    return (
        rates.to_numpy()[np.linspace(0, len(rates) - 1, _POINTS_OF_A_PIN, dtype=int)]
        .round(3)
        .tolist()
    )
