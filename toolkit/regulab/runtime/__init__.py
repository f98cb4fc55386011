"""What every layer needs in order to run: errors, progress, compiled kernels and threads."""

from regulab.runtime.errors import Cancelled, InputError, RegulabError
from regulab.runtime.progress import Progress, silent, stage

__all__ = ["Cancelled", "InputError", "Progress", "RegulabError", "silent", "stage"]
