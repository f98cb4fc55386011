"""The Workbench: vary a simulated experiment and watch its ROC curves, beside real yeast."""

from regulab.apps.workbench.screen import Workbench

__all__ = ["Workbench"]
