from .fit import ActivityModel as ActivityModel
from .fit import fit_activities as fit_activities
from .result import PAPER_SCORE as PAPER_SCORE
from .result import SIGNIFICANT_Q as SIGNIFICANT_Q
from .result import ActivityFit as ActivityFit
from .simulate import SimulatedYeast as SimulatedYeast
from .simulate import shuffle_binding as shuffle_binding
from .simulate import simulate_yeast as simulate_yeast
