"""Picking the best few of many scores, in compiled code."""

from synotag.core.arrays import Floats, Ints
from synotag.core.compiled import inlined


@inlined
def offer(best: Ints, scores: Floats, item: int, score: float) -> None:
    """Puts the item in its place in a list sorted best first, unless all there are as good."""
    at = len(best) - 1
    if score > scores[at]:
        while at > 0 and scores[at - 1] < score:
            best[at], scores[at] = best[at - 1], scores[at - 1]
            at -= 1
        best[at], scores[at] = item, score
