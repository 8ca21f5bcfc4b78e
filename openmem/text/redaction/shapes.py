"""Secrets known by their shape alone."""

import re
from collections.abc import Callable, Iterator

from openmem.text.redaction.values import Span, compiled

_VENDOR = r"""(?ax)(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=/bot)|(?<=%3D))(?P<secret>(?:
    (?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|gl(?:sa|c)_|npm_|pypi-Ag|rubygems_|dckr_pat_|hf_|r8_|gsk_|xai-|pplx-
      |sk[-_]|rk_(?:live|test)_|whsec_|xox[a-z][-.]|xapp-|shp(?:at|ss|ca|pa)_|do[opr]_v1_|sq0(?:atp|csp)-|lin_api_
      |ntn_|secret_|sbp_|sb_secret_|tskey-|nvapi-|tvly-|figd_|nfp_|pul-|PMAK-|NRAK-|GOCSPX-|ATATT|sntry[su]_|ops_eyJ
      |AGE-SECRET-KEY-|AIza|ya29\.|1//0|SG\.|hv[sbr]\.|dp\.(?:pt|st|sa)\.|fm2_|pscale_)
      (?=[\w.-]{0,60}?(?:[A-Za-z]\d{1,9}[A-Za-z]|\d{9}|[A-Za-z0-9]{20}|[a-z][A-Z]{2}[a-z]))[\w.-]{16}
    |(?:AKIA|ASIA)[A-Z0-9]{16}|(?:SK|key-|dapi)[0-9a-f]{32}|[0-9a-f]{32}-us\d|\d{8,10}:AA[\w-]{30}
    |eyJ[\w-]{16}|[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27}
    )(?:[\w+=-]|\.{1,2}(?=[\w-])|/(?=[\w+/=-]{0,20}[\d+=]))*+)"""
_RANDOM = r"(?a)(?<![\w+/.@#%-])(?!AAAA)(?P<secret>[A-Za-z0-9][A-Za-z0-9+/]{31,}+=*+)(?![\w-]|\.\w)"
_CARD = r"(?a)(?<![\w./-])(?P<secret>[2-6]\d{3}(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?![\w-]|\.\d)"


def _is_random(value: str) -> bool:
    """Changes between capitals, small letters and digits as often as chance would, unlike hashes, names and paths."""
    runs = re.findall(r"[A-Z][a-z]{2,}|[A-Z]+|[a-z]+|\d+", value)
    return len(runs) > len(value) * 0.42 and all(re.search(kind, value) for kind in ("[G-Z]", "[g-z]", r"\d"))


def _is_card(value: str) -> bool:
    digits = [int(digit) for digit in reversed(value) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _mask(characters: bytes) -> bytes:
    return bytes(ord("x") if byte in characters else 0 for byte in range(256))


_DIGITS = _mask(b"0123456789")
_UNBROKEN = _mask(bytes(byte for byte in range(128) if chr(byte).isalnum()) + b"_.:+/=-")
_RUN = b"x" * 19


def by_shape(text: str) -> Iterator[Span]:
    plain = text.encode("ascii", "replace")
    if _RUN in (runs := plain.translate(_UNBROKEN)):
        for run in re.finditer(_RUN + b"+", runs):
            yield from _found(_VENDOR, bool, text, *run.span())
            yield from _found(_RANDOM, _is_random, text, *run.span())
    if b"x" * 15 in plain.translate(_DIGITS, delete=b" -"):
        yield from _found(_CARD, _is_card, text, 0, len(text))


def _found(pattern: str, is_secret: Callable[[str], bool], text: str, start: int, end: int) -> Iterator[Span]:
    matches = compiled(pattern).finditer(text, start, end)
    return (match.span("secret") for match in matches if is_secret(match["secret"]))
