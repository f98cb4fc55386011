from . import marking as marking
from . import personal as personal
from .exercises import check as check
from .exercises import yours_or_ours as yours_or_ours
from .handouts import start as start
from .handouts import unpack as unpack
from .mystery_answers import hand_in as hand_in
from .notebooks import hide_solutions as hide_solutions
