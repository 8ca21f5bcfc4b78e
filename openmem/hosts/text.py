"""Making a record's text and time fit for a turn."""

import hashlib
from datetime import UTC, datetime

MAX_TURN_CHARS = 200_000
MAX_ACTION_CHARS = 300
MAX_TODO_CHARS = 2_000
MAX_NAME_CHARS = 4_096
_SECRET_CHARS = 700
_LATEST = 2**40


def fit(text: str, limit: int) -> str:
    """Drop NULs and cut to `limit` between words, since half of a secret would no longer look like one."""
    text = text.replace("\0", "").strip()
    if len(text) <= limit:
        return text
    kept = text[: limit - 1]
    end = max(kept.rfind(" "), kept.rfind("\n"))
    return f"{kept[: end if end > 0 else None].rstrip()} …"[:limit]


def shorten(text: str, limit: int) -> str:
    """Fit text to `limit`. What has to be cut is redacted first, since a cut may take what shows a secret to be one."""
    if len(text) > limit:
        from openmem.text.redaction import redact

        text = redact(fit(text, limit + _SECRET_CHARS))
    return fit(text, limit)


def without_credentials(url: str | None) -> str | None:
    scheme, found, rest = fit(url or "", MAX_NAME_CHARS).rpartition("://")
    # In `git@host:path` the user is no secret, and without it the form would change.
    rest = (rest.rpartition("@")[2] if found or ":" in rest.rpartition("@")[0] else rest).partition("?")[0]
    return f"{scheme}{found}{rest}" or None


def without_spans(text: str, *tags: str) -> str:
    """Remove each `<tag>…</tag>`. A tag that is never closed is only being talked about, and stays."""
    if "</" not in text:
        return text.strip()
    for tag in tags:
        kept, at = [], 0
        while (start := text.find(f"<{tag}>", at)) >= 0 and (end := text.find(f"</{tag}>", start)) >= 0:
            kept.append(text[at:start])
            at = end + len(tag) + 3
        text = "".join(kept) + text[at:]
    return text.strip()


def seconds(stamp: str | float | None) -> int | None:
    """Read an ISO time or Unix milliseconds."""
    try:
        if isinstance(stamp, str):
            moment = datetime.fromisoformat(stamp)
            value = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        else:
            value = (stamp or 0) / 1000
    except (ValueError, OverflowError):
        return None
    return int(value) if 1 <= value < _LATEST else None


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()
