"""Lesson 1: the two differential equations and the response, on sliders."""

import numpy as np

from regulab.apps.shared import App, Canvas, Settings, heading, slider
from regulab.plots import style
from regulab.studies.cascade import cascade

_CEILINGS = (5, 10, 20, 50, 100)


class Kinetics(App):
    """One gene, from its TFs' mRNA to its own. `curves` holds what is on show."""

    def __init__(self) -> None:
        translation = {
            "protein_decay": slider(
                "protein decay", "How fast TF protein is broken down, per hour", 1.0, 0.3, 3.0, 0.1
            ),
        }
        sign = "Above 0 it activates the gene, below 0 it represses, at 0 there is no link"
        response = {
            "ant_weight": slider("ANT weight", f"ANT's effect. {sign}", 1.5, -3.0, 3.0, 0.1),
            "bee_weight": slider("BEE weight", f"BEE's effect. {sign}", 0.0, -3.0, 3.0, 0.1),
            "bias": slider("bias", "How readily the gene switches on", 1.0, -8.0, 8.0, 0.5),
        }
        transcription = {
            "basal": slider("basal rate", "Production with the gene off", 0.2, 0.0, 2.0, 0.1),
            "sensitivity": slider(
                "sensitivity", "Extra production with the gene fully on", 3.0, 0.0, 6.0, 0.1
            ),
            "decay": slider(
                "mRNA decay", "How fast the mRNA is broken down, per hour", 0.6, 0.1, 3.0, 0.1
            ),
        }
        controls = translation | response | transcription
        self._start = {name: control.value for name, control in controls.items()}
        self.curves = self._reference = cascade(**self._start)
        super().__init__(
            controls,
            [[Canvas(840, 430)]],
            side=[
                *(heading("Translation"), *translation.values()),
                *(heading("Response"), *response.values()),
                *(heading("Transcription"), *transcription.values()),
            ],
            actions=[self.button("Reset", "Go back to the first settings", self.reset)],
        )

    def reset(self) -> None:
        """Put every slider back where it started."""
        self.set(**self._start)

    def draw(self, settings: Settings, result: None) -> str:
        self.curves = curves = cascade(**settings)
        times = curves.times
        tf_mrna, protein, switch, mrna = panels = self.canvas.panels(2, 2)
        for row, tf in enumerate(curves.tfs):
            tf_mrna.plot(times, curves.tf_mrna[row], linewidth=2, label=tf, **style.tf_style(tf))
            protein.plot(times, curves.protein[row], linewidth=2, **style.tf_style(tf))
        switch.plot(times, self._reference.response, color=style.FAINT, linewidth=2)
        switch.plot(times, curves.response, color=style.INK, linewidth=2)
        mrna.plot(times, self._reference.mrna, color=style.FAINT, linewidth=2, label="at reset")
        mrna.plot(times, curves.balance, ":", color=style.MUTED, label="balance")
        mrna.plot(times, curves.mrna, color=style.INK, linewidth=2, label="mRNA")

        ceiling = next(top for top in _CEILINGS if top >= curves.balance.max())
        names = ("1. TF mRNA", "2. TF protein", "3. Response", "4. Target mRNA")
        labels = ("level f", "level p", "share on, G", "level m")
        tops = (1.1, 2.2, 1.03, ceiling)
        for panel, name, label, top in zip(panels, names, labels, tops, strict=True):
            panel.set(xlim=(0, times[-1]), ylim=(0, top), xlabel="time (hours)", ylabel=label)
            panel.set_xticks(range(0, 19, 3))
            style.title(panel, name)
        style.mark_simulated(protein)
        style.legend(tf_mrna, "upper center")
        style.legend(mrna)

        if np.ptp(curves.mrna) < 1e-9:
            course = f"The mRNA stays at {curves.mrna[0]:.2f}."
        else:
            peak = curves.mrna.argmax()
            course = f"The mRNA is highest, {curves.mrna[peak]:.2f}, at {times[peak]:.1f} hours."
        self.canvas.show(f"TF mRNA, TF protein, response and target mRNA over time. {course}")
        return f"{course} Its half-life is {np.log(2) / settings['decay']:.1f} hours."
