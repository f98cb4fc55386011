from . import style as style
from .gene_activities import activities as activities
from .gene_activities import regulators as regulators
from .gene_activities import tf_correlations as tf_correlations
from .roc_curves import roc as roc
from .tf_profiles import profiles as profiles
from .yeast_figures import yeast_figure as yeast_figure
