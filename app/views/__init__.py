"""The views: the lesson's in its order, then those for one's own schedule."""

from .sampling import SAMPLING
from .snr import SNR

VIEWS = {view.name: view for view in (SNR, SAMPLING)}
