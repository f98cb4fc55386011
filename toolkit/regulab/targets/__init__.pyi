from .model import Model as Model
from .priors import GenePrior as GenePrior
from .scanning.curves import gene_curves as gene_curves
from .scanning.result import Scan as Scan
from .scanning.scanner import scan as scan
from .training.result import Diagnostics as Diagnostics
from .training.result import Fit as Fit
from .training.trainer import train as train
