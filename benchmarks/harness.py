"""Time two ways to do one job, side by side."""

import statistics
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """The median seconds that the library and a peer took for one job."""

    work: str
    peer: str
    ours: float
    theirs: float

    def __str__(self):
        times = f"{self.ours * 1e3:,.2f} | {self.theirs * 1e3:,.2f}"
        ratio = self.theirs / self.ours
        return f"| {self.work} | {self.peer} | {times} | {ratio:,.{1 + (ratio < 1)}f} |"


def timed(job, budget=1.0):
    """A job's result and its median time, over up to 15 runs within the budget."""
    times = []
    while len(times) < 15 and sum(times) < budget:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return result, statistics.median(times)


def compare(work, ours, peer, theirs, *, same):
    """Time both sides, and check with `same` that their answers agree."""
    (our_answer, our_time), (their_answer, their_time) = timed(ours), timed(theirs)
    assert same(our_answer, their_answer), f"{work}: {peer} gave another answer"
    return Comparison(work, peer, our_time, their_time)


def markdown(names, rows, left=1):
    """The lines of a table. Columns after the first `left` are set to the right."""
    rule = [":--"] * left + ["--:"] * (len(names) - left)
    for cells in [names, rule, *rows]:
        yield f"| {' | '.join(map(str, cells))} |"
