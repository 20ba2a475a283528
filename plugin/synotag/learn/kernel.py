"""The arithmetic of negative sampling, shared by skip-gram and CBOW.

A window is one small batch: its context rows against the same group of six output rows. A block
of columns of those six stays in registers while the contexts stream past. Threads share the
matrices without locks.
"""

from typing import Any

import numpy as np

from synotag.core.arrays import Floats, Ints
from synotag.core.compiled import compiled, inlined
from synotag.learn.lanes import CACHE_LINE, NARROW, WIDE, Lanes, load, prefetch, spread, store, sums

GROUP = 6
LIMIT = 12.0

Six = tuple[Any, ...]


def zero_rows(count: int, dim: int) -> Floats:
    """A matrix for the kernel: rows start on a cache line, and are padded to whole blocks."""
    block = max(WIDE, CACHE_LINE)
    width = -(-dim // block) * block
    spare = np.zeros(count * width + CACHE_LINE, np.float32)
    start = -(spare.ctypes.data // 4) % CACHE_LINE
    return spare[start : start + count * width].reshape(count, width)


@compiled
def learn(
    targets: Ints,
    windows: Ints,
    inputs: Floats,
    outputs: Floats,
    negative: int,
    rate: float,
    cbow: bool,
) -> None:
    """One step of gradient descent for each centre word, as drawn by `sampling.draw`."""
    groups = targets.shape[1] // GROUP
    labels = np.zeros((groups, NARROW), np.float32)
    labels[0, 0] = 1
    rates = np.zeros((groups, NARROW), np.float32)  # 0 for the targets that only pad a group
    for target in range(negative + 1):
        rates[target // GROUP, target % GROUP] = rate
    widest = 1
    for centre in range(len(windows)):
        widest = max(widest, windows[centre, 1] - windows[centre, 0])
    contexts = np.empty(widest, np.int32)
    errors = np.empty((widest, NARROW), np.float32)
    means = np.empty((2, inputs.shape[1]), np.float32)  # before and after the step
    only_mean = np.ones(1, np.int32)

    last = len(targets) - 1
    for centre in range(len(targets)):
        for target in range(negative + 1):
            _fetch(outputs, targets[min(centre + 1, last), target])
        _fetch(inputs, targets[min(centre + widest // 2 + 1, last), 0])
        count = 0
        for position in range(windows[centre, 0], windows[centre, 1]):
            contexts[count] = targets[position, 0]
            count += position != centre
        if count == 0:
            continue
        if cbow:
            _average(inputs, contexts, count, means)
        for group in range(groups):
            t, at = targets, group * GROUP
            six = (
                t[centre, at], t[centre, at + 1], t[centre, at + 2],
                t[centre, at + 3], t[centre, at + 4], t[centre, at + 5],
            )  # fmt: skip
            label, step = load(labels, group, 0, NARROW), load(rates, group, 0, NARROW)
            if cbow:
                _descend(means, only_mean, 1, outputs, six, label, step, errors)
            else:
                _descend(inputs, contexts, count, outputs, six, label, step, errors)
        if cbow:
            _pass_on(inputs, contexts, count, means)


@inlined
def _descend(
    inputs: Floats,
    rows: Ints,
    count: int,
    outputs: Floats,
    six: Six,
    labels: Lanes,
    rates: Lanes,
    errors: Floats,
) -> None:
    """Logistic regression of `count` input rows against six output rows, updating both."""
    zero = spread(0.0, WIDE)
    for j in range(count):
        dots: Six = (zero, zero, zero, zero, zero, zero)
        for column in range(0, inputs.shape[1], WIDE):
            x = load(inputs, rows[j], column, WIDE)
            dots = _add_products(dots, _load_six(outputs, six, column), x)
        store(errors, j, 0, _errors(labels, sums(dots)) * rates)
    for column in range(0, inputs.shape[1], WIDE):
        o = _load_six(outputs, six, column)
        changes: Six = (zero, zero, zero, zero, zero, zero)
        for j in range(count):
            row, e = rows[j], _spread_six(errors, j)
            x = load(inputs, row, column, WIDE)
            changes = _add_products(changes, e, x)
            x = x + e[0] * o[0] + e[1] * o[1] + e[2] * o[2]
            store(inputs, row, column, x + e[3] * o[3] + e[4] * o[4] + e[5] * o[5])
        for k in range(GROUP):
            store(outputs, six[k], column, load(outputs, six[k], column, WIDE) + changes[k])


@inlined
def _average(inputs: Floats, rows: Ints, count: int, means: Floats) -> None:
    for column in range(0, inputs.shape[1], WIDE):
        total = spread(0.0, WIDE)
        for j in range(count):
            total = total + load(inputs, rows[j], column, WIDE)
        for copy in range(2):
            store(means, copy, column, total * spread(1 / count, WIDE))


@inlined
def _pass_on(inputs: Floats, rows: Ints, count: int, means: Floats) -> None:
    """Moves every context row as far as their mean has moved."""
    for column in range(0, inputs.shape[1], WIDE):
        change = load(means, 1, column, WIDE) - load(means, 0, column, WIDE)
        for j in range(count):
            store(inputs, rows[j], column, load(inputs, rows[j], column, WIDE) + change)


@inlined
def _errors(labels: Lanes, dots: Lanes) -> Lanes:
    """labels - sigmoid(dots), fading to 0 at the LIMIT so that overshooting cannot run away."""
    zero, one, limit = spread(0.0, NARROW), spread(1.0, NARROW), spread(LIMIT, NARROW)
    x = min(max(dots, zero - limit), limit)
    y = x * spread(-1 / 32, NARROW)  # exp(-x) is the 32nd power of a short series for exp(y)
    power = one + y * (one + y * spread(0.5, NARROW))
    for _ in range(5):
        power = power * power
    return (labels - one / (one + power)) * min(one, limit - max(x, zero - x))


@inlined
def _fetch(matrix: Floats, row: int) -> None:
    for column in range(0, matrix.shape[1], CACHE_LINE):
        prefetch(matrix, row, column)


@inlined
def _load_six(m: Floats, rows: Six, at: int) -> Six:
    return (
        load(m, rows[0], at, WIDE), load(m, rows[1], at, WIDE), load(m, rows[2], at, WIDE),
        load(m, rows[3], at, WIDE), load(m, rows[4], at, WIDE), load(m, rows[5], at, WIDE),
    )  # fmt: skip


@inlined
def _spread_six(m: Floats, row: int) -> Six:
    return (
        spread(m[row, 0], WIDE), spread(m[row, 1], WIDE), spread(m[row, 2], WIDE),
        spread(m[row, 3], WIDE), spread(m[row, 4], WIDE), spread(m[row, 5], WIDE),
    )  # fmt: skip


@inlined
def _add_products(totals: Six, factors: Six, x: Lanes) -> Six:
    return (
        totals[0] + factors[0] * x, totals[1] + factors[1] * x, totals[2] + factors[2] * x,
        totals[3] + factors[3] * x, totals[4] + factors[4] * x, totals[5] + factors[5] * x,
    )  # fmt: skip
