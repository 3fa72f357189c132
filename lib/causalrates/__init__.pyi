from . import bivariate as bivariate
from .analysis.result import analyse as analyse
from .confidence.dag_check import check_dag as check_dag
from .confidence.mixtures import mixture_set as mixture_set
from .confidence.sets import confidence_set as confidence_set
from .confidence.statements import statements as statements
from .confidence.triangulation import triangulate as triangulate
from .data.statistics import Statistics as Statistics
from .errors import InputError as InputError
from .inference.fitting import posterior as posterior
from .models.linear import Intervention as Intervention
from .models.linear import LinearModel as LinearModel
from .planning.planner import plan as plan
from .rates.allocation import best_allocation as best_allocation
from .rates.rivals import concentration as concentration
from .scores.prior import Prior as Prior

__version__: str
