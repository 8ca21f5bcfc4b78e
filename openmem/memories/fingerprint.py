"""A hash of a wording, by which a deleted or corrected memory is known when it is read again.

Fingerprints are stored, and their texts are gone. So this module shares nothing with the text layer, and its result
for any text must never change.
"""

import re
import unicodedata
from hashlib import sha256

_PERSON = frozenset({"i", "me", "my", "user", "s", "m", "ve", "the", "am", "is", "are", "have", "has", "do", "does"})
_UNSPACED = "([\u0e01-\u0eff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f]+)"


def fingerprint(text: str) -> str:
    """The same whatever the case and punctuation, and for "I live" as for "User lives"."""
    plain = text.replace("’", "'").replace("n't", " not").replace("用户", "我")
    kept = [word for word in map(str.casefold, _words(plain)) if word not in _PERSON]
    wording = " ".join(word.removesuffix("s").removesuffix("e").rstrip("iy") or word for word in kept)
    return sha256((wording or text).encode(errors="surrogatepass")).hexdigest()[:32]


def _words(text: str) -> list[str]:
    text = re.sub(r"(?<=[A-Za-z])\+\+(?![A-Za-z+])", "plusplus ", unicodedata.normalize("NFKC", text))
    text = re.sub(r"\.NET\b", " dotnet", re.sub(r"#(?<=\b[A-Za-z]#)", "sharp ", text))
    found: list[str] = []
    for place, piece in enumerate([text] if text.isascii() else re.split(_UNSPACED, text)):
        if place % 2:
            found += [piece[at : at + 2] for at in range(len(piece) - 1 or 1)]
        else:
            found += "".join(c if c.isalnum() or unicodedata.category(c)[0] == "M" else " " for c in piece).split()
    return found
