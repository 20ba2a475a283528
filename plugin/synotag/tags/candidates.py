"""The compiled part of key terms: scoring every short run of content words in a document."""

from typing import NamedTuple

import numpy as np

from synotag.core.arrays import Flags, Floats, Ints
from synotag.core.compiled import compiled, inlined
from synotag.tags.selection import offer

LONGEST = 4  # words
SPARE = 4  # candidates kept for each key term, since some repeat a better one
EARLY_BONUS, EARLY_WORDS = 3.0, 200.0  # for an early first mention; it halves over so many words


class Words(NamedTuple):
    """A row for each word of a batch."""

    forms: Ints  # equal for the forms of one word; negative for stop words and numbers
    continues: Flags  # it can carry on a term from the word before
    idf: Floats
    opens: Floats  # how likely a term is to begin here, from 0 to 1
    closes: Floats  # and to end here


@compiled
def best_runs(words: Words, offsets: Ints, wanted: int) -> Ints:
    """For each document, the (start, length) of its key terms, best first; then lengths of 0."""
    chosen = np.zeros((len(offsets) - 1, wanted, 2), np.int64)
    best = np.empty(SPARE * wanted, np.int64)
    scores = np.empty(SPARE * wanted, np.float32)
    for document in range(len(offsets) - 1):
        runs, frequencies = _count_runs(words, offsets[document], offsets[document + 1])
        scores.fill(0)
        for run in range(len(runs)):
            start, length = runs[run, 0], runs[run, 1]
            idf = 0.0
            for at in range(start, start + length):
                idf += words.idf[at]
            early = 1 + EARLY_BONUS * EARLY_WORDS / (EARLY_WORDS + start - offsets[document])
            offer(best, scores, run, np.sqrt(frequencies[run] * idf * np.sqrt(length)) * early)
        count = 0
        for rank in range(len(best)):
            if count == wanted or scores[rank] == 0:
                break
            start, length = runs[best[rank], 0], runs[best[rank], 1]
            repeats = False
            for k in range(count):
                other, other_length = chosen[document, k, 0], chosen[document, k, 1]
                repeats |= _holds(words.forms, other, other_length, start, length)
                if other_length > 1:
                    repeats |= _holds(words.forms, start, length, other, other_length)
            if not repeats:
                chosen[document, count, 0], chosen[document, count, 1] = start, length
                count += 1
    return chosen


@compiled
def _count_runs(words: Words, first: int, end: int) -> tuple[Ints, Floats]:
    """Each distinct run's first (start, length), and its occurrences weighted by their edges."""
    most = 0
    for start in range(first, end):
        if words.opens[start] > 0:
            most += _reach(words, start, end)
    slots = 16
    while slots < 2 * most:
        slots *= 2
    table = np.zeros(slots, np.int32)  # a run's row plus one
    codes = np.empty(most, np.int64)
    runs = np.empty((most, 2), np.int64)
    frequencies = np.zeros(most, np.float32)
    count = 0
    for start in range(first, end):
        if words.opens[start] > 0:
            code = 0
            for last in range(start, start + _reach(words, start, end)):
                code = ((code ^ code >> 29) + words.forms[last] + 1) * 0x5851F42D4C957F2D
                slot = (code >> 32) & (slots - 1)
                while table[slot] and codes[table[slot] - 1] != code:
                    slot = (slot + 1) & (slots - 1)
                if not table[slot]:
                    codes[count], runs[count, 0], runs[count, 1] = code, start, last + 1 - start
                    count += 1
                    table[slot] = count
                frequencies[table[slot] - 1] += words.opens[start] * words.closes[last]
    return runs[:count], frequencies[:count]


@inlined
def _reach(words: Words, start: int, end: int) -> int:
    length = 1
    while length < LONGEST and start + length < end and words.continues[start + length]:
        length += 1
    return length


@inlined
def _holds(forms: Ints, outer: int, outer_length: int, inner: int, inner_length: int) -> bool:
    """Whether the outer run has the inner one within it."""
    for shift in range(outer_length - inner_length + 1):
        same = 0
        while same < inner_length and forms[outer + shift + same] == forms[inner + same]:
            same += 1
        if same == inner_length:
            return True
    return False
