"""The sources of labelled examples. Each hides a target, and can judge a rule."""

from noisypac._util.rates import ClassRates
from noisypac.oracles.adversarial import AdversarialOracle, Forger, History
from noisypac.oracles.base import Estimate, Oracle
from noisypac.oracles.classification import NoisyOracle
from noisypac.oracles.markov import MarkovOracle
from noisypac.oracles.membership import NoisyTeacher
from noisypac.oracles.queries import QueryOracle
from noisypac.oracles.regression import MarkovRegression

__all__ = [
    "AdversarialOracle",
    "ClassRates",
    "Estimate",
    "Forger",
    "History",
    "MarkovOracle",
    "MarkovRegression",
    "NoisyOracle",
    "NoisyTeacher",
    "Oracle",
    "QueryOracle",
]
