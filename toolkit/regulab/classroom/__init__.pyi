from .exercises import check as check
from .exercises import yours_or_ours as yours_or_ours
