"""The compiled scanner: where words begin and end in an array of code points."""

import unicodedata

import numpy as np

from synotag.core.arrays import Flags, Ints
from synotag.core.compiled import compiled, inlined

# The kinds of character. Those from MARK on can be inside a word, and from DIGIT on begin one.
UNSEEN, OTHER, SPACE, NEWLINE, JOINER, DOT, SIGN, ALONE, MARK, DIGIT, LOWER, UPPER = range(12)

_BY_CHARACTER = {
    **dict.fromkeys("-‐‑_'’&", JOINER),
    **dict.fromkeys("+#", SIGN),
    **dict.fromkeys("\u00ad\u200c\u200d", MARK),  # soft hyphen, zero-width (non-)joiner
    **{".": DOT, "\n": NEWLINE, "\r": SPACE},
}
_BY_CATEGORY = {"Lu": UPPER, "Lt": UPPER, "Nd": DIGIT, "Zs": SPACE, "L": LOWER, "M": MARK}
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA")
_AT, _COLON, _SLASH, _BRACKET = map(ord, "@:/(")

_kinds = np.zeros(0x110000, np.uint8)  # filled as characters turn up


def kinds_of(points: Ints) -> Ints:
    kinds = _kinds.take(points)
    if not kinds.all():
        for point in np.unique(points[kinds == UNSEEN]).tolist():
            _kinds[point] = _kind(chr(point))
        kinds = _kinds.take(points)
    return kinds


def is_unspaced(word: str) -> bool:
    """Whether this is one character of a script that is written without spaces."""
    return len(word) == 1 and _kind(word) == ALONE


def _kind(character: str) -> int:
    if character in _BY_CHARACTER:
        return _BY_CHARACTER[character]
    category = unicodedata.category(character)
    if category == "Lo" and unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS):
        return ALONE
    return _BY_CATEGORY.get(category) or _BY_CATEGORY.get(category[0], OTHER)


@compiled
def find_words(points: Ints, kinds: Ints) -> tuple[Ints, Flags]:
    """Each word's start and end, and whether only a space parts it from the word before.

    The text must begin with one newline and end with three, so that no look around falls off it.
    """
    spans = np.empty((len(points), 2), np.int64)
    joined = np.empty(len(points), np.bool_)
    count, at, newlines, parted = 0, 1, 0, True
    while at < len(points):
        kind = kinds[at]
        if kind >= DIGIT or kind == ALONE or _is_leading_dot(points, kinds, at):
            end = at + 1 if kind == ALONE else _word_end(kinds, at + 1)
            if kind != ALONE and _opens_address(points, kinds, end):
                while kinds[end] not in (SPACE, NEWLINE, ALONE):
                    end += 1
                parted = True
            else:
                spans[count, 0], spans[count, 1] = at, end
                # Wrapped text goes on in lower case; a capital opens a heading or a sentence.
                joined[count] = not parted and newlines + (kind == UPPER and newlines > 0) < 2
                count, newlines, parted = count + 1, 0, False
            at = end
        else:
            newlines += kind == NEWLINE
            parted |= kind != SPACE and kind != NEWLINE
            at += 1
    return spans[:count], joined[:count]


@inlined
def _is_leading_dot(points: Ints, kinds: Ints, at: int) -> bool:
    """As in .NET"""
    opens = kinds[at - 1] == SPACE or kinds[at - 1] == NEWLINE or points[at - 1] == _BRACKET
    return bool(kinds[at] == DOT and opens and kinds[at + 1] >= LOWER)


@inlined
def _word_end(kinds: Ints, at: int) -> int:
    while True:
        while kinds[at] >= MARK:
            at += 1
        if kinds[at] not in (JOINER, DOT) or kinds[at + 1] < DIGIT:
            break
        sentence_starts = kinds[at + 1] == UPPER and kinds[at + 2] == LOWER
        if kinds[at] == DOT and sentence_starts:  # its space is missing
            break
        at += 1
    signs = at  # as in C++ and C#, but not in a+b
    while kinds[signs] == SIGN:
        signs += 1
    return signs if signs - at <= 2 and kinds[signs] < LOWER else at


@inlined
def _opens_address(points: Ints, kinds: Ints, end: int) -> bool:
    """Whether the word that ends here is the start of a URL or an e-mail address."""
    is_url = points[end] == _COLON and points[end + 1] == _SLASH and points[end + 2] == _SLASH
    return bool(is_url or (points[end] == _AT and kinds[end + 1] >= DIGIT))


@compiled
def number_words(points: Ints, spans: Ints) -> tuple[Ints, Ints]:
    """A number for each word, equal for equal spellings; and the spellings, one a line."""
    slots = 16
    while slots < 2 * len(spans):
        slots *= 2
    table = np.zeros(slots, np.int32)  # a spelling's number plus one
    line_starts = np.zeros(len(spans) + 1, np.int64)
    lines = np.empty(len(points) + len(spans), np.uint32)
    ids = np.empty(len(spans), np.int32)
    known = 0
    for word in range(len(spans)):
        start, length = spans[word, 0], spans[word, 1] - spans[word, 0]
        code = 0
        for at in range(start, start + length):
            code = (code + points[at]) * 0x5851F42D4C957F2D
        slot = (code >> 32) & (slots - 1)
        while table[slot]:
            line, same = line_starts[table[slot] - 1], 0
            while same < length and lines[line + same] == points[start + same]:
                same += 1
            if same == length and lines[line + same] == ord("\n"):
                break
            slot = (slot + 1) & (slots - 1)
        if not table[slot]:
            line = line_starts[known]
            for at in range(length):
                lines[line + at] = points[start + at]
            lines[line + length] = ord("\n")
            known += 1
            table[slot], line_starts[known] = known, line + length + 1
        ids[word] = table[slot] - 1
    return ids, lines[: line_starts[known]]
