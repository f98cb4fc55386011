from .kinetics import Kinetics as Kinetics
from .shared import App as App
