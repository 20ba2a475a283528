"""Skip-gram and CBOW with negative sampling: the matrices, and the passes over a corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from synotag.core.arrays import Floats, Ints
from synotag.core.batches import in_threads
from synotag.core.progress import progress
from synotag.core.spool import Spool
from synotag.learn import kernel, sampling
from synotag.text.encoded import Encoded

LONGEST_RUN = 5_000  # words; a longer document is cut, so that threads can share it
LARGEST_PIECE = 50_000  # words that a thread takes at a time


@dataclass(frozen=True)
class Options:
    method: str
    dim: int
    window: int
    negative: int
    epochs: int
    seed: int
    rate: float = 0.05
    subsample: float = 1e-3


def default_epochs(words: int) -> int:
    """Small collections need many passes, and large ones few."""
    return int(np.clip(round(5 * (8e6 / words) ** 0.5), 2, 40))


class Piece(NamedTuple):
    """Work for one call of the kernel."""

    ids: Ints
    spans: Ints
    words: int
    rate: float
    seed: int


class Word2Vec:
    """A term whose count is 0 is skipped, and its vector means nothing."""

    def __init__(self, counts: Ints, options: Options) -> None:
        self.options = options
        self._words = int(counts.sum())
        self._keep = sampling.keep_chances(counts, options.subsample)
        self._noise = sampling.noise_table(counts)
        self._random = np.random.default_rng(options.seed)
        self.inputs = kernel.zero_rows(len(counts), options.dim)
        self.outputs = kernel.zero_rows(len(counts), options.dim)
        self.vectors[:] = (
            2 * self._random.random(self.vectors.shape, np.float32) - 1
        ) / options.dim

    @property
    def vectors(self) -> Floats:
        return self.inputs[:, : self.options.dim]

    def train(self, corpus: Spool[Encoded], threads: int) -> None:
        with progress("Training", self._words * self.options.epochs) as advance:
            for words in in_threads(self.learn, self._pieces(corpus), threads):
                advance(words)

    def learn(self, piece: Piece) -> int:
        """Learns from one piece, and returns its number of words. Threads may call it at once."""
        negative, cbow = self.options.negative, self.options.method == "cbow"
        columns = -(-(negative + 1) // kernel.GROUP) * kernel.GROUP
        targets, windows = sampling.draw(
            piece.ids,
            piece.spans,
            self._keep,
            self._noise,
            self.options.window,
            columns,
            piece.seed,
        )
        kernel.learn(targets, windows, self.inputs, self.outputs, negative, piece.rate, cbow)
        return piece.words

    def _pieces(self, corpus: Spool[Encoded]) -> Iterator[Piece]:
        """Every pass in a new order, while the learning rate falls to nothing."""
        total, done = self._words * self.options.epochs, 0
        size = min(LARGEST_PIECE, max(LONGEST_RUN, total // 100))
        for _ in range(self.options.epochs):
            for index in self._random.permutation(len(corpus)):
                batch = corpus[index]
                cuts = np.union1d(batch.offsets, np.arange(0, len(batch.ids), LONGEST_RUN))
                spans = self._random.permutation(np.column_stack([cuts[:-1], cuts[1:]]))
                reached = np.concatenate([[0], np.cumsum(spans[:, 1] - spans[:, 0])])
                starts = np.searchsorted(reached, np.arange(0, reached[-1], size))
                for start, stop in pairwise([*starts, len(spans)]):
                    words = int(reached[stop] - reached[start])
                    rate = self.options.rate * max(1 - done / total, 1e-3)
                    seed = int(self._random.integers(1 << 62))
                    yield Piece(batch.ids, spans[start:stop], words, rate, seed)
                    done += words
