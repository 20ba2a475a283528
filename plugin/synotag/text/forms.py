"""Forms of one term, which count together in tags."""

from collections.abc import Iterator

import numpy as np
import Stemmer

from synotag.core.arrays import Ints

_PLURAL_ENDINGS = {"en": [("s", ""), ("es", ""), ("ies", "y")]}


def commonest_forms(spellings: list[str], documents: Ints, language: str) -> Ints:
    """For each term, the id of whichever of its singular and plural more documents use.

    Equal stems alone would be too loose for tags: they make "universe" a form of "university".
    """
    forms = np.arange(len(spellings), dtype=np.int32)
    for singular, plural in _plural_pairs(spellings, language):
        if forms[singular] == singular and forms[plural] == plural:
            forms[[singular, plural]] = max(singular, plural, key=lambda term: documents[term])
    followed: Ints = forms[forms]
    return followed


def _plural_pairs(spellings: list[str], language: str) -> Iterator[tuple[int, int]]:
    """Letter case has to agree, so that "Windows" and "AIDS" are no plurals."""
    if language not in _PLURAL_ENDINGS:
        return
    stem = Stemmer.Stemmer(language, 0).stemWord
    ids = {spelling: term for term, spelling in enumerate(spellings)}
    for plural, term in ids.items():
        for ending, replacement in _PLURAL_ENDINGS[language]:
            if plural.endswith(ending):
                singular = plural.removesuffix(ending) + replacement
                if singular in ids and stem(singular.lower()) == stem(plural.lower()):
                    yield ids[singular], term
                    break
