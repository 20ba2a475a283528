"""Documents in, tags out."""

from collections.abc import Sequence
from typing import NamedTuple

from synotag.core.arrays import Floats
from synotag.core.document import Document
from synotag.tags.key_terms import KeyTerms
from synotag.tags.profiles import Profiles, shared_idf
from synotag.tags.related_terms import RelatedTerms
from synotag.text.tokens import tokenize
from synotag.text.vocabulary import Vocabulary, every_word, known_words


class Tagged(NamedTuple):
    """Each list is best first."""

    key_terms: list[str]
    related_terms: list[str]
    expansion: list[str]


class Tagger:
    """Threads may share one."""

    def __init__(
        self, vocabulary: Vocabulary, vectors: Floats, sample: Profiles, min_documents: int
    ) -> None:
        idf = shared_idf(vocabulary, min_documents)
        self._vocabulary = vocabulary
        self._key_terms = KeyTerms(vocabulary, shared=idf > 0)
        self._related_terms = RelatedTerms(vocabulary, vectors, sample, idf)

    def tag(
        self, documents: Sequence[Document], key_terms: int, related_terms: int
    ) -> list[Tagged]:
        tokens = tokenize([document.text for document in documents])
        spellings = self._vocabulary.look_up(tokens)
        words = every_word(tokens, spellings)
        keys = self._key_terms.of(tokens, spellings, words, key_terms)
        related = self._related_terms.of(known_words(words), related_terms)
        return [
            Tagged(key, borrowed.shown, [*borrowed.expansion, *_words_of(key)])
            for key, borrowed in zip(keys, related, strict=True)
        ]


def _words_of(key_terms: list[str]) -> dict[str, None]:
    """Expansion needs these too, or a rare word would count for less than a borrowed one."""
    return dict.fromkeys(" ".join(key_terms).split())
