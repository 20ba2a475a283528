"""What is counted in one batch, and how the counts of several merge."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from synotag.text.encoded import Encoded, bags
from synotag.text.phrases import Joins, adjacent_pairs, join_phrases
from synotag.text.tokens import Tokens

MOST_ROWS = 4_000_000  # of a tally; beyond this its rarest keys are forgotten


def merge_tallies(tallies: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Adds up tables that have a `key`, a `count` and maybe more numbers."""
    total = pl.concat(tallies).group_by("key").sum()
    if len(total) > MOST_ROWS:
        return total.top_k(MOST_ROWS * 3 // 4, by=["count", "key"])
    return total


def count_spellings(tokens: Tokens) -> pl.DataFrame:
    """`inside` leaves out the starts of sentences, where any word has a capital."""
    spellings = pl.Series(tokens.spellings(), dtype=pl.String)
    count = np.bincount(tokens.ids, minlength=len(spellings))
    inside = np.bincount(tokens.ids[tokens.joined], minlength=len(spellings))
    return pl.DataFrame({"key": spellings, "count": count, "inside": inside})


def count_pairs(joins: Joins, words: Encoded) -> pl.DataFrame:
    """Terms that stand side by side, once the phrases known so far are joined."""
    batch = join_phrases(words, joins)
    seconds, keys = adjacent_pairs(batch)
    capital = batch.capital[seconds - 1] & batch.capital[seconds]
    ones = np.ones(len(keys), np.int64)
    return merge_tallies([pl.DataFrame({"key": keys, "count": ones, "capital": ones * capital})])


def count_terms(joins: Joins, words: Encoded) -> pl.DataFrame:
    """A word inside a phrase counts for `documents`, but not for `count` or `closing`."""
    terms = join_phrases(words, joins)
    held = bags((words.ids, words.offsets), (terms.ids, terms.offsets)).terms
    documents = np.bincount(held)
    columns = {
        "key": np.arange(len(documents)),
        "count": np.bincount(terms.ids, minlength=len(documents)),
        "closing": np.bincount(terms.ids[terms.closing], minlength=len(documents)),
        "documents": documents,
    }
    return pl.DataFrame(columns).filter(pl.col("documents") > 0)
