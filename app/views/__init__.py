"""The views: the lesson's in its order, then those for one's own schedule."""

from .budget import BUDGET
from .design import DESIGN
from .inspect import INSPECT
from .learned import LEARNED
from .resolution import RESOLUTION
from .sampling import SAMPLING
from .snr import SNR
from .training import TRAINING

VIEWS = {view.name: view for view in (SNR, BUDGET, TRAINING, SAMPLING, RESOLUTION, LEARNED, DESIGN, INSPECT)}
