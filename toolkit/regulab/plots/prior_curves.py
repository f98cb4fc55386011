"""TF profiles drawn from the prior."""

from collections.abc import Iterable

import pandas as pd
from matplotlib.axes import Axes

from regulab.plots import style

_PANELS = {
    "mrna": ("A guess at a TF's mRNA", "TF mRNA"),
    "protein": ("The protein that would follow", "TF protein (average 1)"),
}


def prior_draws(draws: pd.DataFrame, *, ax: Iterable[Axes] | None = None) -> list[Axes]:
    """What `regulab.targets.prior_profiles` returns. A draw looks the same in both panels."""
    panels = style.panels(ax, 2)
    for panel, (kind, (heading, label)) in zip(panels, _PANELS.items(), strict=True):
        curves = draws.pivot(index="time", columns="draw", values=kind)
        for index, curve in enumerate(curves.to_numpy().T):
            panel.plot(curves.index, curve, linewidth=1.6, **style.series_style(index))
        panel.set(xlabel="time", ylabel=label)
        panel.margins(x=0)
        style.title(panel, heading)
    return panels
