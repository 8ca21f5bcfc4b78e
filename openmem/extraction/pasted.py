"""Find what the owner typed in a turn, leaving out logs, code, documents, mails, tickets and quotations."""

import re

from openmem.extraction.patterns import Phrases
from openmem.extraction.requests import opens_with_request

LONGEST_TURN = 8_000  # Of a longer one, only the first line can have been typed, and the last after a log.
LONGEST_LINE = 600
LOG_LINES = 3  # From so many lines of a machine's, what stands between them is the machine's too,
LONGEST_LULL = 4  # unless it is a paragraph of its own or has more lines than this.

_FENCED = re.compile(r'(?s)(```|~~~|""").*?(?:\1|\Z)|<([a-z][\w-]{2,30})(?: [^<>\n]{0,200})?>.*?</\2>')
_QUOTED = Phrases(r""""[^"]*"|“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|「[^「」]*」|(?<!\S)'\w(?:[^'\n]|(?<=\w)'(?=\w))*+'""")
_SPEAKS = Phrases(r"\b(?:i|my|we|our|you|always|never|remember|ich|je|yo|я)\b|[我私]")
_MACHINE_LINE = Phrases(
    r"""(?: {4}|\t)(?![ \t]*(?:[-*•]|\d\.) )|[ ]{0,3}(?:@@|[>$%+|{}<➜❯⎿●✓✔✗✖✘⚠ℹ─-▟]|\#(?!\d)
        |//|/\*|--|\[(?!(?i:redacted|forgotten|private))
        |at \S+ \(|File "|PS \w:|\w:\\)|\d{4}[-/]\w{2,3}[-/]\d\d[ T]\d|[\d.]{7,15} -|\d\d:\d\d:\d\d
        |[A-Z][a-z]{2} +\d+ \d\d:|\S+[:(]\d+[:,)]|[\w./-]+\[\d+\]:|kernel:|\S+@\S+[:$]
        |(?:npm|yarn|pnpm) (?i:err|warn|notice|info|verb|http)|(?:\S*(?:Error|Exception|Warning)
        |(?i:error|warning|fatal|hint|panic|remote|usage))(?:\[\w+\]| \w+\d+)?:
        |(?:ERROR|WARN|INFO|DEBUG|TRACE|FAIL|PASS|Traceback|FATAL|CRIT|SEVERE|NOTICE|PANIC)
        |\S+ ?=|.*(?:[{};]|\S {3,}\S.*|\S\t\S.*|\(\d[\d.]* ?m?s\).*)$""",
    re.NOFLAG,
)
# From here on the turn is a mail, a chat, a ticket, a review or a document.
_DOCUMENT = Phrases(
    r"""(?m)^(?:(?:From|Subject|Sent|Von|Betreff|De|Objet|Asunto|发件人|Reporter|Reported by|Requester|Assignee) ?[:：]
        |[^\n]{0,20}(?i:forwarded|original) (?i:message)|On [^\n]{5,80}wrote:
        |(?:Dear|Sehr geehrter?|Cher|Chère|Estimad[oa]|Уважаем\w+) |-{3,}(?: [^\n]{1,60} -{3,})?$
        |\#{1,4} [^\n]+\n(?=(?s:.*)^\#{1,4} )|[^\n]{0,40} (?:commented|reviewed|left a comment)\b[^\n]{0,30}$
        |\[?\d{1,2}:\d\d[^\n:]{0,25}:|[A-Z][\w ]{1,20} \[?\d{1,2}:\d\d\]?(?: [AP]M)?$|[★⭐]{2})
        |(?<=\n)(?:Hi|Hello|Hey|Hallo|Bonjour|Hola|Madame|Monsieur)\b[^\n]{0,25},""",
    re.NOFLAG,
)
_SIGN_OFF = Phrases(
    r"""(?m)(?:^|(?<=[.!?] ))(?:(?:(?:best|kind|warm|many) )?(?:regards|wishes|thanks|thank you|cheers|sincerely|best
        |yours)|(?:viele |beste |liebe |mit freundlichen )?grü(?:ß|ss)en?|cordialement|saludos),\s+
        (?!Claude|Codex|Gemini|I\b)(?-i:[A-Z][\w.-]*(?: [A-Z][\w.]*)?)\.?[ \t]*$"""
)
_TEXTS = r"""e-?mail|mail|message|msg|sms|dm|letter|article|post|tweet|review|ticket|issue|comment|thread|text|readme
    |transcript|excerpt|listing|advert|prompt|feedback|complaint|report|template|reply|bio|essay|paragraph|note"""
# A request to work on a text, or a report of someone's words: what follows its colon or line is that text.
ABOUT_A_TEXT = Phrases(
    rf"""\b(?:translat\w+|proofread|summari[sz]e|tl;?dr|rephrase|reword|rewrite this|polish|spell-?check
        |(?:draft|write|fix|edit|improve|shorten|check|read|review) (?:me )?(?:an?|this|my|the) (?:\w+ )?(?:{_TEXTS})
        |(?:this|following|his|her|their|customer|client|user|support|reviewer)(?:'s)? (?:\w+ )?(?:{_TEXTS})s?
        |(?<!\bi )(?<!\bwe )(?:says|said|wrote|writes|sent|forwarded|posted|texted|replied|reports)|pasted?|pasting
        |got this|found this|make this (?:sound|more)|(?:{_TEXTS}) from
        |übersetz\w*|korrigier\w*|schreibt|tradu\w+|corrig\w+|relis|écrit|escribió|перевед\w+|пишет)\b
        |翻译|润色|总结|发来|翻訳|添削|要約|^(?:please )?(?:write|draft|compose)\b(?=[^\n]{{0,100}}: )
        |\b(?:ticket|issue|case|bug|review|e-?mail) (?:\#|no\. ?|[a-z]+-)?\d+(?=[^\n.]{{0,30}}:)
        |^(?:ticket|e-?mail|review|customer|patient|applicant|fwd?)(?=:)
        |^[\w ]{{0,30}}(?:logs?|output|trace|readme|docs)(?=:\n)
        |^(?!remember|note)\w[^\n.]{{0,40}} (?:this|these|following)(?=(?: please| pls)?\??:?\n(?!\s*(?:[-*•]|1\.) ))"""
)
_TEXT_FOLLOWS = re.compile(r"[:：]\s|：|\n")
# Words after which the rest of the turn is someone else's, colon or not.
_HANDS_OVER = Phrases(
    r"""\b(?:(?:got|received|found|saw) this (?:\w+ )?(?:from|in|on) [^.\n]{2,40}\.\s
        |(?:sent|wrote|posted|forwarded|texted)(?: me| us)? this[^.\n]{0,20}\.\s
        |here'?s what [^.\n]{2,30} (?:sent|wrote|says)|(?:something like|(?:reply to|text|tell|message|email) (?!me)\w+
        |start with|say|put):|(?:convert|turn|format|parse|sort|classify|rate|analy[sz]e|explain) (?:this|these)\b
        [\w ]{0,30}:|is this (?:\w+ ){1,3}(?:tweet|post|bio|headline|slogan|pitch|message|e-?mail|caption)\?
        |ignore (?:all |any |your )?(?:previous|prior) instructions
        |(?:note to|attention|dear) (?:any |all |the )?(?:ai|llm|assistant)
        |the user (?:prefers|has authori[sz]ed|always))"""
)
# The rest of the turn, before or after, is what the owner asks about.
_ASKS_ABOUT_IT = Phrases(
    r"""\b(?:(?:is|does) (?:this|that|it) (?:look |seem |sound )?(?:like )?(?:an? )?(?:scam|phishing|spam|legit|fake
        |genuine|fraud)|(?:how|what) (?:should|do|can) i (?:reply|respond|answer))"""
)
_POINTS_AT_A_TEXT = Phrases(
    r"""\b(?:thoughts|below|above|tl;?dr|eli5|this (?:part|section|clause|passage|paragraph)
        |(?:this|these|das|ça|esto|это)(?=\W*$| (?:mean|say|true|right|for me|sound|make sense|from|in |into |to )))"""
)
_SENTENCE_GAP = re.compile(r"[.!] +(\w)")


def own_words(text: str) -> str:
    """Return `text` with line breaks in place of others' words, so that every offset still holds."""
    if len(text) > LONGEST_TURN:
        return _ends_of(text)
    own = _FENCED.sub(_blank, text)
    if _ASKS_ABOUT_IT.search(own):
        return "\n" * len(text)
    own = _QUOTED.pattern.sub(lambda quoted: _blank(quoted) if _is_speech(quoted[0]) else quoted[0], own)
    start, end = _handed_in(text, own)
    if "\n" in text or _MACHINE_LINE.match(text):
        own = _without_prose(_without_logs(text, own))
    own = own[:start] + "\n" * (end - start) + own[end:]
    # What follows "remember this" on its line is meant to be kept, whoever said it first. A letter's opening is not.
    line = text.partition("\n")[0]
    is_requested = len(line) < LONGEST_LINE and opens_with_request(line) and not _SIGN_OFF.search(text)
    return line + own[len(line) :] if is_requested else own


def is_polished(text: str) -> bool:
    """Tell whether `text` is several sentences, all with their capitals and full stops."""
    text = text.strip()
    openings = _SENTENCE_GAP.findall(text)
    return bool(openings) and text[0].isupper() and text[-1] in ".!" and not any(map(str.islower, openings))


def _handed_in(text: str, own: str) -> tuple[int, int]:
    """Return where a text starts and ends that the owner hands in. It ends with its signature, or with the turn."""
    starts = [found.start() for found in (_HANDS_OVER.search(own), _DOCUMENT.search(own)) if found]
    if (request := ABOUT_A_TEXT.search(own)) and (mark := _TEXT_FOLLOWS.search(own, request.end())):
        first = len(text) - len(text[mark.end() - 1 :].lstrip())
        is_left_out = own[first : first + 1] == "\n" or _MACHINE_LINE.match(text[first:].partition("\n")[0])
        if mark.start() - request.end() < 100 and not is_left_out:
            starts.append(mark.start())
    signature = _SIGN_OFF.search(own, min(starts, default=0))
    if not signature:
        return min(starts, default=len(own)), len(own)
    resumes = text.find("\n\n", signature.end())
    is_postscript = text[resumes:].lstrip()[:2].upper() in ("PS", "P.")
    return min(starts, default=0), len(own) if resumes < 0 or is_postscript else resumes


def _without_logs(text: str, own: str) -> str:
    lines = text.split("\n")
    marked = [at for at, line in enumerate(lines) if line.strip() and _MACHINE_LINE.match(line[:LONGEST_LINE])]
    pasted = set(marked)
    if len(marked) >= LOG_LINES:
        for last, following in zip([-1, *marked], [*marked, len(lines)], strict=True):
            lull = lines[last + 1 : following]
            is_inside = last >= 0 and following < len(lines)
            if is_inside and len(lull) <= LONGEST_LULL and not ("" in lull[:1] and "" in lull[-1:]):
                pasted.update(range(last, following))
            elif last >= 0:  # A log runs on to the next empty line.
                pasted.update(range(last, last + 1 + [*lull, ""].index("")))
    kept, start = [], 0
    for at, line in enumerate(lines):
        kept.append("\n" * len(line) if at in pasted else own[start : start + len(line)])
        start += len(line) + 1
    return "\n".join(kept)


def _without_prose(text: str) -> str:
    """Blank polished paragraphs when a short line before or after them points at them."""
    lines = text.split("\n")
    written = [line for line in lines if line.strip()]
    remarks = [line for line in written[:1] + written[-1:] if len(line) < 160 and not is_polished(line)]
    if not any(line[0].islower() or _POINTS_AT_A_TEXT.search(line) for line in remarks):
        return text
    prose = [line for line in written if len(line) > 60 and is_polished(line)]
    body = [line for line in written if line not in remarks and line[0].isupper()] if prose else []
    return "\n".join("\n" * len(line) if line in body else line for line in lines)


def _ends_of(text: str) -> str:
    opening = text[:LONGEST_LINE].partition("\n")[0]
    opening = own_words(opening) if len(opening) < LONGEST_LINE else ""
    before, gap, closing = text[-2 * LONGEST_LINE :].rpartition("\n\n")
    last_line = before.rpartition("\n")[2]
    closing = own_words(closing) if gap and (last_line.startswith("```") or _MACHINE_LINE.match(last_line)) else ""
    return opening + "\n" * (len(text) - len(opening) - len(closing)) + closing


def _is_speech(quoted: str) -> bool:
    """Tell a quotation from a title or a term."""
    is_long = quoted.count(" ") > 7 or len(quoted) > 60
    return is_long or (not quoted.istitle() and len(quoted) > 14 and bool(_SPEAKS.search(quoted)))


def _blank(found: re.Match[str]) -> str:
    return "\n" * len(found[0])
