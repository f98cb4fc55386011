"""What a student sees after a check."""

import html
from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "unfinished", "wrong"]

_LOOK = {
    "passed": ("\N{CHECK MARK} Correct.", "#009e73"),
    "unfinished": ("\N{HORIZONTAL ELLIPSIS} Not finished yet.", "#8a94a0"),
    "wrong": ("\N{BALLOT X} Not yet right.", "#d55e00"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """True if the attempt passed. In a notebook the hint and the solution are folded."""

    status: Status
    message: str
    hint: str
    solution: str

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __repr__(self) -> str:
        return f"{_LOOK[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        verdict, colour = _LOOK[self.status]
        hint = "" if self else _folded("Hint", html.escape(self.hint))
        code = f"<pre>{html.escape(self.solution)}</pre>"
        solution = _folded("Compare with our solution" if self else "Solution", code)
        message = html.escape(self.message).replace("$", "<span>$</span>").replace("\n", "<br>")
        return (
            f'<div role="status" style="border-left: 4px solid {colour}; padding: 0.3em 0.8em">'
            f"<b>{verdict}</b> {message}{hint}{solution}</div>"
        )


def _folded(label: str, content: str) -> str:
    return f'<details><summary style="cursor: pointer">{label}</summary>{content}</details>'
