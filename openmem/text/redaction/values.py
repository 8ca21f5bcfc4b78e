"""What a value looks like: a reference, a word of the language, a technical name, or something made up."""

import re
from functools import cache

REDACTED = "[redacted]"
Span = tuple[int, int]
compiled = cache(re.compile)

# What stands where a secret would, but only refers to one.
_REFERENCE = r"""(?x)\$[{(]|\$[A-Z_][A-Z_0-9]*$|\$[a-z_]+$|[<{\[(]+[\w\s.$'"=,:|-]*[>}\])]*$|%[s(]|%\w+%|[*.x•…]+$
    |[~.]{1,2}/|/[a-z]+/|\w+://|[a-z_][\w.]{2,}(?:\((?:[A-Za-z_'")]|$)|\[["'\w]*\]?$)|[a-z]\.[a-z]+\(
    |[A-Z][A-Za-z_.]{4,}[(\[][A-Za-z_'")]{2}|[A-Z]+(?:_[A-Z]+)+$|.{0,12}\.\.\.$|[\w.]{1,30}[a-z]Password$
    |(?:self|this|os|process|env|args|opts|options|config|settings|req|request|var|secrets)\.
    |(?i:your[-_ ]|1password|(?:true|false|null|none|nil|undefined|str|string)$|(?:[a-z_.]{1,30}[_.])?password$)"""
# Standards, versions, amounts, files, addresses and names in code.
_TECHNICAL = r"""(?ix)(?:sha|md|aes|rsa|[her]s|ed|utf|base|oauth|argon|pbkdf|x|http|ipv|tls|ssl|iso|rfc|nist|wpa|cve|k8s
      |python|node|java|win|ubuntu|step|phase|page|line|auth|varchar|int)[-_]?\d|v?\d+(?:\.\d+)+|\d+-?[a-z]{1,10}$
    |.*\.[a-z]{2,4}(?::\d+)?$|.*[a-z]/[a-z]+/|[a-z]+(?:_[a-z\d]+){2,}$|[#@]"""
_ORDINARY = """a an the in on at to of for from with by as and or but not no is it its this that my your our their same
too very so still now also just only here there what where which how always never set sent kept known unknown written
hidden shown given gone lost wrong right correct incorrect valid invalid weak strong short long empty blank bad good
fine ok okay safe unsafe secure insecure secret private public new old different optional mandatory necessary temporary
random simple easy hard complex unique default reset change update use login work match plaintext text important stale
dead live ready enough somewhere elsewhere below above inside yes bcrypt argon2 argon2id scrypt pbkdf2 sha256 sha-256
base64 oauth2 utf-8 bitwarden keepass keepassxc lastpass vault flag option argument parameter instead when if continue
mine yours ours unset broken forgotten stolen first last length proceed anyone everyone them unlock connect again
missing working failing pending expiring leaking loading changing showing something nothing anything whatever annoying
visible invisible available unavailable readable unreadable guessable editable configurable acceptable terrible
sensitive case-sensitive case-insensitive active inactive useless present absent null undefined free similar identical
stronger longer shorter better worse okay fake real dummy placeholder clear cleartext plain today tomorrow daily monthly
weekly regularly securely locally manually automatically correctly recently later soon there field input required
falsch abgelaufen sicher unsicher leer geheim richtig korrekt schwach ungültig faux expiré incorrecta incorrecto segura
correcta débil obligatoria errada fraca incorreta scaduta sbagliata verlopen fout"""


def is_literal(value: str) -> bool:
    return bool(value) and not value.startswith(REDACTED[:-1]) and not compiled(_REFERENCE).match(value[:200])


def is_ordinary(word: str) -> bool:
    """Whether it is a word with which people talk about a password."""
    word = word.rstrip("?!")
    return word.lower() in _ordinary_words() or bool(compiled(r"[A-Za-z][a-z-]{1,20}(?<!e)ed").fullmatch(word))


def is_opaque(value: str) -> bool:
    """Unlike a word, a name in code or a small number."""
    mixed = r"\d[A-Za-z]|[A-Za-z]\d|\d{10}|[a-z][A-Z]{2}[a-z]|[a-z][A-Z][a-z][A-Z]|[A-Za-z][!@#$%^&*+]\w"
    return len(value) >= 6 and bool(compiled(mixed).search(value)) and is_literal(value) and not is_ordinary(value)


def is_worded(value: str) -> bool:
    return bool(compiled(r"(?:[^\W_]++[_.-])+[a-z]{4,}|[a-z]+(?:[A-Z][a-z]+)+").fullmatch(value[:80]))


def is_invented(value: str) -> bool:
    """Opaque, and unlike the name of a standard, a version or a file: "OAuth2", "sha256sum", "user2_name"."""
    return is_opaque(value) and " " not in value and not is_worded(value) and not compiled(_TECHNICAL).match(value[:80])


def is_like_a_password(value: str) -> bool:
    """Invented, or words and a number joined as in "brisk-heron-42"."""
    is_joined = len(value) >= 8 and compiled(r"(?=.*\d\d)(?=.*[A-Za-z]{3})[^\W_]+(?:[-_][^\W_]+)+").fullmatch(
        value[:80]
    )
    return is_invented(value) or bool(is_joined and is_literal(value) and not compiled(_TECHNICAL).match(value[:80]))


def is_phrase(value: str) -> bool:
    """As "correct horse battery staple", unlike "checked on every login"."""
    words = value.split()
    return sum(map(is_ordinary, words)) <= len(words) // 4


@cache
def _ordinary_words() -> frozenset[str]:
    return frozenset(_ORDINARY.split())
