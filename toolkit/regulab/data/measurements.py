"""What a reader finds in a file, before anything is tidied."""

from dataclasses import dataclass, field

import pandas as pd

from regulab.data.expression import FloatArray
from regulab.data.table import Labels


@dataclass(frozen=True, eq=False)
class Measurements:
    """A table's content before any tidying: genes may repeat, and the scale may be unknown."""

    source: str
    genes: Labels
    samples: pd.DataFrame
    values: FloatArray
    sd: FloatArray | None = None
    scale: str | None = None
    aliases: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
