"""Which words can be terms."""

from importlib.resources import files

LONGEST_WORD = 60  # characters; longer runs are hashes and encoded data


def shipped_stop_words(language: str) -> frozenset[str]:
    """Empty for a language that has no list."""
    file = files("synotag_stopwords") / f"{language}.txt"
    lines = file.read_text(encoding="utf-8").splitlines() if file.is_file() else []
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_content(word: str, stop_words: frozenset[str]) -> bool:
    """Whether a lower-case word is neither a stop word nor a number."""
    if word in stop_words or len(word) > LONGEST_WORD:
        return False
    return word[0].isalpha() or any(map(str.isalpha, word))
