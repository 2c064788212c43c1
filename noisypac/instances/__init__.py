"""The learning problems that the book runs its theorems on."""

from noisypac.instances import big_kiln, chains, kiln, long_servedio, puzzles
from noisypac.instances.cover import vertex_cover_sample
from noisypac.instances.formulas import RareClauses, RarePoints, decoys, planted_formula
from noisypac.instances.rival import rival_risk
from noisypac.instances.shelves import Shelves
from noisypac.instances.star import Star
from noisypac.instances.stripes import Stripes

__all__ = [
    "RareClauses",
    "RarePoints",
    "Shelves",
    "Star",
    "Stripes",
    "big_kiln",
    "chains",
    "decoys",
    "kiln",
    "long_servedio",
    "planted_formula",
    "puzzles",
    "rival_risk",
    "vertex_cover_sample",
]
