"""What noisy labels say about a rule, and how many labels to buy.

For real labels use `plan_checks` and `audit`, which assume nothing about the noise.
`error_interval`, `noise_interval` and `plan_labelling` are theorems of the model
with two classes and one noise rate.
"""

from noisypac.evaluation._checks import Measurement
from noisypac.evaluation.gold import (
    audit,
    audit_difference,
    audit_mean,
    audit_ranking,
    checks_needed,
)
from noisypac.evaluation.holdout import Interval, error_interval, noise_interval
from noisypac.evaluation.independence import IndependenceTest, independence_test
from noisypac.evaluation.labelling import LabellingPlan, plan_labelling
from noisypac.evaluation.long_run import long_run_interval
from noisypac.evaluation.plans import AuditPlan, load_plan, plan_checks
from noisypac.evaluation.reports import Audit, AuditDifference, AuditMean, AuditRanking
from noisypac.evaluation.strata import count_interval

__all__ = [
    "Audit",
    "AuditDifference",
    "AuditMean",
    "AuditPlan",
    "AuditRanking",
    "IndependenceTest",
    "Interval",
    "LabellingPlan",
    "Measurement",
    "audit",
    "audit_difference",
    "audit_mean",
    "audit_ranking",
    "checks_needed",
    "count_interval",
    "error_interval",
    "independence_test",
    "load_plan",
    "long_run_interval",
    "noise_interval",
    "plan_checks",
    "plan_labelling",
]
