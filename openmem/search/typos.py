"""What a mistyped word may have been meant to be.

Asking the index for each spelling costs the same however much is stored, which a scan of its vocabulary does not.
"""

from string import ascii_lowercase

VOWELS = "aeiouy"
SHORTEST = 5
SHORTEST_START = 3
LONG = 8  # A shorter word with one consonant changed is too often another real word.
LONGEST = 24


def corrections(word: str, is_last: bool = False) -> str:
    """Return an FTS5 expression for the spellings one slip away, or nothing if there is no telling.

    The last word of a short query may also be only the start of one.
    """
    unfinished = f'"{word}"*' if is_last and len(word) >= SHORTEST_START and word.isalpha() else ""
    if not (SHORTEST <= len(word) <= LONGEST and word.isascii() and word.isalpha()):
        return unfinished
    spellings = set()
    for at in range(1, len(word)):
        start, letter, rest = word[:at], word[at], word[at + 1 :]
        spellings.add(start[:-1] + letter + start[-1] + rest)
        spellings.update(start + dropped + letter + rest for dropped in ascii_lowercase)
        if len(word) > SHORTEST or letter == start[-1]:
            spellings.add(start + rest)
        if len(word) >= LONG or (len(word) > SHORTEST and letter in VOWELS):
            spellings.update(start + meant + rest for meant in (ascii_lowercase if len(word) >= LONG else VOWELS))
    phrases = [f'"{spelling}"' for spelling in sorted(spellings)]
    if len(word) >= LONG:
        phrases.append(f'"{word[: max(6, len(word) - 4)]}"*')  # Any number of slips near the end.
    return " OR ".join(filter(None, [*phrases, unfinished]))
