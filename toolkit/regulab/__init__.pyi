from . import data as data
from .data import Expression as Expression
from .runtime import Cancelled as Cancelled
from .runtime import InputError as InputError
from .runtime import RegulabError as RegulabError
