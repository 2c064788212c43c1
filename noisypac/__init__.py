"""PAC learning from noisy labels: the library behind the book."""

from noisypac import bounds, experiments, instances, tails
from noisypac.concepts import *
from noisypac.estimators import Description, noise_test, shortest_description
from noisypac.evaluation import *
from noisypac.learners import *
from noisypac.markov import *
from noisypac.oracles import *
from noisypac.sampling import *

__version__ = "2.0.0.dev0"

__all__ = ["bounds", "experiments", "instances", "tails"]
__all__ += [name for name, value in dict(globals()).items() if callable(value)]
