from .q_value_check import false_calls as false_calls
from .two_models import ModelComparison as ModelComparison
from .two_models import compare_models as compare_models
from .two_models import simulate_chip as simulate_chip
from .yeast_claims import YeastPaper as YeastPaper
from .yeast_claims import yeast_paper as yeast_paper
from .yeast_fits import YeastFit as YeastFit
from .yeast_fits import yeast_fit as yeast_fit
