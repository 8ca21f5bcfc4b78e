"""Error messages as signatures: the words that stay the same when an error comes again somewhere else."""

import re
from typing import NamedTuple

from openmem.text.words import STOP_WORDS, words

READ_CHARS = 4_000  # From each end of a text.
LINE_CHARS = 400
MOST = 8
SAME = 0.6  # Of the telling words of the side that has fewer.
_CUES = """err exception fatal panic fail cannot can't couldn't unable not denied refused invalid missing unknown
    undefined unexpected unresolved unsupported unrecognized timeout timed fault abort reject conflict exceed killed
    already deprecat require mismatch 错误 失败"""
# How programs begin an error, and people do not begin a sentence.
_MARK = r"""(?x)\b[A-Z]\w*(?:Error|Exception|Exist|Denied|Found|Violation|Refused)\b(?=:|\ \[|$)
    |(?i:\b(?:error|fatal|panic)(?:\[\w+\]|\ [a-z]*\d+(?:\ \(\w+\))?)?:)|\bERR(?:OR|!|_\w+)|\bE[A-Z]{4,}:|\bnpm\ error\b
    |\bpanicked\ at\b|\bFailed\ to\b"""
# Without that, a program's line names a place, or complains with colons or quotes and without "I" or "you".
_COMPLAINT = r"""(?ix)^\s*\S+\.\w+:\d+\S*\ |^(?![-*\#\d\s]+\ )(?!.*\b(?:i|we|my|you|please|should|if|fix)\b)
    (?=.*(?::\ |\ ['"`\[]))(?=.*\b(?:error(?!\ \w)|failed|denied|refused|cannot|could\ not|unable|invalid|unknown
    |undefined|not\ found|blocked|unexpected)\b)"""
_REMARK = r"""(?ix)\s(?:at\s\S*[/\\.:(]|(?:can|could)\ you\b|any\ idea|please\ (?:fix|help)|pls\b|when\ i\b|again\W*$
    |(?:what|why|how)\b.*\?|fix\ (?:it|this)\b|[-—]\ (?:i|we)\b)|(?<=[\w'"`)])[.?!]\s"""
_PATH = r"""(?x)\w+://[^\s'"`]+|(?<![\w@.-])(?:[A-Za-z]:\\|~?/)[^\s'"`,()]+
    |(?<![\w@./\\-])[\w@./\\-]*\.(?:[a-z]{1,5}(?=[:(]\d)|(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|php|[ch]|cpp|cs|sh|sql|json
    |ya?ml|toml|lock|txt|csv|db|env|log)\b)(?:[:(][\d:,]+\)?)?"""
_NAMED_NUMBER = r"(?i)(?:status(?: of)?|code|http|error)\W{1,2}(\d{3,5})\b|refused.*:(\d{2,5})\b"
_STOCK = STOP_WORDS | frozenset(
    """error errors err errno exception fatal fail failed failure failures failing exit exited code status command
    process script npm pnpm yarn make build test tests suite suites passed line column col traceback recent call
    last previous due compile compilation aborting found file files directory open enoent eacces permission denied
    assert assertion assertionerror expected expect received actual got equal true false none null e run log
    complete see details elifecycle lifecycle internal server unknown unexpected occurred went wrong returned non
    zero total warning warnings bash sh zsh filenotfounderror permissionerror load resource responded
    completed finished uncaught""".split()  # noqa: SIM905
)


class Signature(NamedTuple):
    words: tuple[str, ...]
    telling: tuple[str, ...]  # Those that not every error has.

    def matches(self, other: "Signature") -> bool:
        """A paste may have lost its start, or have words before it. A different end is a different name."""
        short, long = sorted((self, other), key=lambda signature: len(signature.words))
        is_inside = f" {' '.join(short.words)} " in f" {' '.join(long.words)} "
        return is_inside and (short.telling == long.telling or len(short.telling) >= 3)


def signatures(text: str, only_marked: bool = False) -> list[Signature]:
    """Return the errors that a text shows. With `only_marked`, a line must look as if a program wrote it."""
    ends = text if len(text) <= 2 * READ_CHARS else f"{text[:READ_CHARS]}\n{text[-READ_CHARS:]}"
    cues, found = _CUES.split(), []
    for line in ends.splitlines():
        lower = line.lower()
        has_cue = any(cue in lower for cue in cues)
        if not (has_cue or ": " in line):
            continue
        if mark := re.search(_MARK, line):
            found.append(_signature(line[mark.start() :]))
        elif re.search(_COMPLAINT, line[:LINE_CHARS]):
            found.append(_signature(line))
        elif has_cue and not only_marked and len((plain := _signature(line)).telling) > 1:
            found.append(plain)
    return list(dict.fromkeys(signature for signature in found if signature.telling and len(signature.words) > 1))[
        :MOST
    ]


def is_same_error(some: list[Signature], others: list[Signature]) -> bool:
    """One shared line is not enough where the other lines differ."""
    for one, other in ((some, others), (others, some)):
        shared = sum(len(signature.telling) for signature in one if any(map(signature.matches, other)))
        if shared and shared >= SAME * sum(len(signature.telling) for signature in one):
            return True
    return False


def _signature(line: str) -> Signature:
    line = line[:LINE_CHARS]
    if remark := re.search(_REMARK, line):
        line = line[: remark.start()]
    numbers = {number for found in re.findall(_NAMED_NUMBER, line) for number in found}
    kept = [word for word in words(re.sub(_PATH, " ", line).lower()) if word in numbers or not _varies(word)]
    telling = [word for word in kept if word not in _STOCK and not word.isdigit()]
    if not telling:  # Of "no such file", only the file's name tells which error it is.
        names = [re.split(r"[/\\]", path)[-1] for path in re.findall(_PATH, line) if not re.search(r"[:(]\d", path)]
        telling = words(" ".join(names).lower()) if {"denied", "such", "found"} & {*kept} else []
        kept += telling
    return Signature(tuple(kept), tuple(telling))


def _varies(word: str) -> bool:
    """Tell counts, times, addresses and hashes from codes such as TS2345."""
    return word[0].isdigit() or (
        len(word) > 6 and sum(map(str.isdigit, word)) > 1 and not word.strip("0123456789abcdef")
    )
