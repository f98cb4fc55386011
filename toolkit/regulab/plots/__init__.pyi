from . import style as style
from .roc_curves import roc as roc
from .tf_profiles import profiles as profiles
