"""Key terms: the words and phrases of a document that TF-IDF ranks highest."""

from itertools import pairwise

import numpy as np

from synotag.core.arrays import Flags, Floats, Ints
from synotag.tags.candidates import Words, best_runs
from synotag.text.encoded import NO_TERM, Encoded
from synotag.text.phrases import find_joins
from synotag.text.scanner import is_unspaced
from synotag.text.stopwords import is_content
from synotag.text.tokens import Tokens
from synotag.text.vocabulary import Spellings, Vocabulary

# How likely a term is to begin or end between two content words, and inside a known phrase.
OPENS_INSIDE, CLOSES_INSIDE, SPLITS_PHRASE = 0.3, 0.15, 0.02


def can_close(vocabulary: Vocabulary) -> Floats:
    """From 0 to 1. Nouns often stand before punctuation, and verbs and adjectives seldom do."""
    count, closing = (vocabulary.terms[name].to_numpy() for name in ("count", "closing"))
    usual = (closing.sum() + 1) / count.sum()
    ratio = (closing + 0.5) / (count * usual + 0.5)
    fitness: Floats = np.minimum(ratio / 0.7, 1).astype(np.float32)
    return fitness


def can_stand_alone(spelling: str) -> bool:
    """Single letters and possessives are only good inside a phrase."""
    return (len(spelling) > 1 or is_unspaced(spelling)) and not spelling.endswith("'s")


class KeyTerms:
    def __init__(self, vocabulary: Vocabulary, shared: Flags) -> None:
        self._vocabulary, self._shared = vocabulary, shared
        self._spellings: list[str] = vocabulary.terms["spelling"].to_list()
        # The extra last value is for NO_TERM, a word that the model has not seen.
        self._idf = np.append(vocabulary.idf, vocabulary.idf_of(np.ones(1, np.int64)))
        self._can_close = np.append(can_close(vocabulary), np.float32(1))

    def of(
        self, tokens: Tokens, spellings: Spellings, words: Encoded, wanted: int
    ) -> list[list[str]]:
        runs = best_runs(self._describe(tokens, spellings, words), tokens.offsets, wanted)
        ids, written = memoryview(tokens.ids), spellings.written  # type: ignore[arg-type]
        found = []
        for document in runs.tolist():
            terms = (
                self._spell([written[i] for i in ids[start : start + length]], tokens.joined[start])
                for start, length in document
                if length
            )
            found.append(list(dict.fromkeys(terms)))
        return found

    def _describe(self, tokens: Tokens, spellings: Spellings, words: Encoded) -> Words:
        forms = self._forms(spellings)[tokens.ids]
        content = forms >= 0
        continues = tokens.joined & content & np.roll(content, 1)
        in_phrase = np.zeros(len(forms), np.bool_)
        in_phrase[find_joins(words, self._vocabulary.joins)[0]] = True
        opens = np.where(in_phrase, SPLITS_PHRASE, np.where(continues, OPENS_INSIDE, 1))
        ends = np.where(in_phrase, SPLITS_PHRASE, np.where(continues, CLOSES_INSIDE, 1))
        closes = np.roll(ends, -1) * self._can_close[words.ids]
        dependent = ~np.array(list(map(can_stand_alone, spellings.lower)), np.bool_)[tokens.ids]
        closes[dependent & ~in_phrase] = 0
        opens[~content | (dependent & ~np.roll(in_phrase, -1))] = 0
        idf = self._idf[words.ids]
        return Words(forms, continues, idf, opens.astype(np.float32), closes.astype(np.float32))

    def _forms(self, spellings: Spellings) -> Ints:
        forms = self._vocabulary.forms[spellings.terms]
        unseen: dict[str, int] = {}
        first, stop_words = len(self._vocabulary), self._vocabulary.stop_words
        for at in np.flatnonzero(spellings.terms == NO_TERM).tolist():
            word = spellings.lower[at]
            content = is_content(word, stop_words)
            forms[at] = unseen.setdefault(word, first + len(unseen)) if content else NO_TERM
        return forms

    def _spell(self, words: list[str], inside_sentence: bool) -> str:
        """As the collection usually writes the term, or else as this document does."""
        vocabulary = self._vocabulary
        term = vocabulary.ids.get(" ".join(words).lower())
        if term is not None and self._shared[form := vocabulary.forms[term]]:
            words = self._spellings[form].split(" ")
        elif not inside_sentence and len(words) > 1 and words[1].islower():
            term = vocabulary.ids.get(words[0].lower())
            words[0] = words[0] if term is None else self._spellings[term]
        return write_out(words)


def write_out(words: list[str]) -> str:
    text = words[0]
    for before, word in pairwise(words):
        text += word if is_unspaced(before) or is_unspaced(word) else f" {word}"
    return text
