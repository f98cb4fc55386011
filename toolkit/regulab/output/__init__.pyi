from .folders import replace_file as replace_file
from .folders import write_files as write_files
from .storage import load as load
from .storage import save as save
from .tables import csv_bytes as csv_bytes
from .tables import write_csv as write_csv
from .tables import write_dataset as write_dataset
