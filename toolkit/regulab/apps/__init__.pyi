from .kinetics import Kinetics as Kinetics
from .scenario_builder import ScenarioBuilder as ScenarioBuilder
from .shared import App as App
from .two_models import TwoModels as TwoModels
from .yeast_explorer import YeastExplorer as YeastExplorer
from .own_data import OwnData as OwnData
