"""Find secrets in text and replace each one whole.

Every turn passes through here, so one cheap scan looks for cue words and another for long unbroken runs. A pattern
is compiled and tried only at such a place, and what it can read and then abandon is bounded, so time is linear.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

REDACTED = "[redacted]"
Match = re.Match[str]
Stretch = tuple[int, int]
Rule = tuple[str, Callable[[str], object]]  # A pattern with a group `secret`, and a test of what it caught.

_PASSES = 4
_LONGEST_WORD = 256
_compile = cache(re.compile)

# Secrets known by their shape.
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

# Secrets known by their surroundings. Each pattern starts at its cue.
_KEY_BLOCK = r"""(?x)(?P<secret>(?:-{4,5}\ ?BEGIN\ [A-Z0-9 ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-{4,5}|PuTTY-User-Key-File-.*)
    (?:(?:\s|\\[nr]|[>"'+,#])*+(?:
        (?:Proc-Type|DEK-Info|Version|Comment|Encryption|P[a-z]+-(?:Lines|MAC)|Argon2-\w+|Key-Derivation):[^\n\\]*
        |[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]++(?=[\r\n\\"]|\ ?-{4}|\Z)))*+
    (?:(?:\s|\\[nr]|[>"'+,#])*+-{4,5}\ ?END\ [A-Z0-9 ]{0,50}-{4,5})?)"""
_URL_LOGIN = r"://[^\s:/]{0,100}+:(?!\d{1,5}[/?#])(?P<secret>[^\s\"/]{1,2000}|[^\s\"@]{1,100})@(?=[\w\[])"
_URL_TOKEN = r"://(?P<secret>[\w-]{20,200}+)@"
_URL_QUERY = r"(?i)(?<=[?&#-])[a-z_]{1,12}=(?P<secret>[\w%.~+/=-]{12,})"
_WEBHOOK = r"(?:hooks\.slack\.com/[a-z]{1,12}|api/webhooks|webhookb2|hooks/catch)/(?P<secret>[\w/@-]{20,})"
_HEADER = r"""(?aix)(?:bearer\ |authorization["'\]]{0,2}\ {0,3}[:=,]\ {0,3}["']?(?:[a-z]{3,8}\ )?)
    (?P<secret>[\w.~+/=|-]{7,}[\w=])"""
_COOKIE = r"""(?ix)cookie(?:["']?:\ {0,3}|(?<=--cookie)[ =])["']?
    (?P<secret>[\w.-]{1,80}=[^\s;"']+(?:;\ ?[\w.-]{1,80}=[^\s;"']*)*)"""
_WORDS = r"""(?ix)[a-z]{4,10}(?:[ _](?:phrase|words))?(?:\ (?:for|to|of)(?:\ \w{1,20}){1,3}?)?(?:\ is:?|\ are:?|\ ?[:=])
    [\s"'`]{1,8}(?P<secret>(?:%s(?:\d\d?[.)]\ ?)?(?!(?:the|and|for|with|but|not)\b)(?:[a-z]{3,12}|\d{2,4})\b){%s})"""
_SEED = _WORDS % (r"[\s,]{0,4}", "12,25")
_PHRASE = _WORDS % ("[ ]?", "3,8") + r"(?=[.,;\n]|$)"
_PIN = r"""(?ix)(?:\b(?-i:PIN)|(?:(?<=my\ )|(?<=card\ |bank\ )|(?<=sim\ )|(?<=phone\ ))pin|\bpin[ _-]?(?:code|number)
    |(?:door|alarm|gate|lock|box|safe|entry|garage)\ code|passcode|\bcv[vc]2?|暗証番号)
    (?:\ (?:for|of|to|on)(?:\ [a-z]{1,20}){1,3}?)?
    (?:\ (?:is|ist|est|es)|は)?[\s:="']{0,4}(?P<secret>\d{3,8})(?!\d|\.\d)"""
_ARGUMENT = r"""(?P<quote>["'])?(?P<secret>(?(quote)[^\n"']|[^\s"'`])+)"""
_LOGIN_FLAG = r"""(?<!\S)(?:-u ?|--user[ =])["']?[\w.@-]{1,80}+:(?![\d/]{1,9}(?!\S))(?P<secret>[^\s"']+)"""
_SAMBA_FLAG = r"""(?<!\S)-U ?["']?[\w.\\/@-]{1,80}+%(?P<secret>[^\s"']+)"""
_HTPASSWD = r"htpasswd -(?:(?=\w{0,5}n)\w{0,5}b\w{0,5}|\w{0,5}b\w{0,5} \S{1,200}+) \S{1,80}+ " + _ARGUMENT
# Three plain words after a program's name are prose, and `-p 80:80` is Docker's.
_COMMAND = r"(?!\w{1,20}(?: [a-z]{1,20},?){3} )[^\n|;]{0,200}? %s(?![\s-]|[\d.]{1,15}:\d)" + _ARGUMENT
_PIPED = r"echo (?:-n )?" + _ARGUMENT + r"""["']? ?\| ?(?:sudo -S|[^\n|]{0,100}--(?:password-stdin|with-token))"""
_PAIR = r"""(?i)auth ?[=(]\(?["'][^\s"']{1,80}["'], ?["'](?P<secret>[^\n"']{1,200})["']"""
_SIGN_IN = r"""(?ix)(?:(?:log|sign)\ ?in|cred(?:ential)?s)(?:\ (?:is|are|as|with)|:){1,2}\ [\w.@-]{1,80}
    \ (?:/|with|and)\ ["'`]?(?P<secret>[^\s"'`]{5,80}[^\s"'`.,;])"""
_CHANGED = r"(?i)password from (?P<secret>\S{1,80} to \S{0,80}[^\s.,;])"
_CODES = r"""(?ix)[a-z]{6,8}\ codes?(?:\ is|\ are)?:?\s{1,4}+
    (?P<secret>(?:[\s,]{0,4}(?=[a-z-]{0,12}\d)[a-z\d-]{4,24}\b){1,40})"""

# Secrets that follow a label such as `password`. These patterns start after the label.
_VALUE = rf"""(?:(?P<quote>\\?["'`]|[“‘«「])
      (?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n\\”’»」])){{1,300}}+)(?:(?P=quote)|[”’»」])
    |["'`]?(?P<word>(?:(?![&;,][\w ]{{1,20}}=|</|\\n)[!#-_a-~\xc0-\u052f]){{1,{_LONGEST_WORD}}}))"""
_LINK = r"""(?x)(?:(?P<suffix>(?:[_-][A-Za-z0-9]{1,12}){0,4}|\d)(?:\\?["'*\]]){0,2}(?::\ ?str(?:ing)?(?=\ =))?
      (?P<sign>[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:)|：)(?:\*\*\ )?[ \t]{0,20}|>(?=[^<\s]{1,200}+</))
    |(?:\ (?:for|to|of|on|für|von|pour|du|de|del|para|do|da|di|per|voor|van|от|для)(?:\ [\w.@'-]{1,30}){1,4}?)?
      (?P<verb>(?:'s|\ (?:is|was|will\ be|should\ be|ist|lautet|est|c'est|es|é|è|är|[-—])
        (?:\ (?:now|still|set\ to))?):?\s|:\s)
    |\ ?(?P<particle>是|为|為|改成|改为|は|는|은|to\ )[:： ]{0,2}|\ )"""
# Looser ties, which count only before a value that looks made up: tables, calls, name and value, a long aside.
_LOOSE_LINK = r"""(?x)(?P<suffix>(?:[_-][A-Za-z0-9]{1,12}){0,4})(?:\ \([^()\n]{1,40}\))?
    (?:["']?,?\s{1,40}["']?value["']?\ ?[:=]\ ?|["'],\ ?(?=["'])|\((?=["'])|\ --body\ |\t
      |[*`]{0,2}\ {0,40}(?:\||[-=]>|→|[:=](?:\ [|>]-?)?)\s{1,40}
      |(?:\ (?:for|to|of|on|at|in|I|we|that|should|will)(?:\ [\w.@'-]{1,30}){1,9}?)?\ (?:is|are|be):?\s{1,4})"""
_VALUE_FIRST = r"""(?<!\S)["'`]?(?P<secret>\S{6,80}?)["'`]? (?:as|is) (?:the|my|our)(?: \w{1,20})? $"""
_PASSWORDS = """password passwd passwort passphrase passcode kennwort contraseña contrasena senha wachtwoord hasło
lösenord пароль 密码 密碼 口令 パスワード 비밀번호"""
_ABBREVIATIONS = "pass pwd pw psk"
_KEYS = "secret token key credential credentials creds auth 密钥 令牌 トークン キー"

# What stands where a secret would, but only refers to one.
_REFERENCE = r"""(?x)\$[{(]|\$[A-Z_][A-Z_0-9]*$|\$[a-z_]+$|[<{\[(]+[\w\s.$'"=,:|-]*[>}\])]*$|%[s(]|%\w+%|[*.x•…]+$
    |[~.]{1,2}/|/[a-z]+/|\w+://|[a-z_][\w.]{2,}(?:\((?:[A-Za-z_'")]|$)|\[["'\w]*\]?$)
    |[A-Z][A-Za-z_.]{4,}[(\[][A-Za-z_'")]{2}|[A-Z]+(?:_[A-Z]+)+$|.{0,12}\.\.\.$
    |(?:self|this|os|process|env|args|opts|options|config|settings|req|request|var|secrets)\.
    |(?i:your[-_ ]|1password|(?:true|false|null|none|nil|undefined|str|string)$|[a-z_.]{0,30}password$)"""
_OTHER_KEYS = r"""(?ix)(?:public|pub|primary|foreign|cache|idempotency|sort|partition|object|s3|page|next|host|gpg
    |design|issue|boarding|ski|bus|season|mountain)[ _-]?$"""
_ABOUT_A_SECRET = r"""(?ix)file|path|dir|ur[li]|name|type|expir|env|field|policy|limit|size|ttl
    |[_-](?:id(?:s|entifier)?|len(?:gth)?|count|rate|min|max|budget|header|issuer|provider|mode|method|algo(?:rithm)?|hasher|required
      |enabled|encryption)(?![a-z])"""
_ORDINARY = """a an the in on at to of for from with by as and or but not no is it its this that my your our their same
too very so still now also just only here there what where which how always never set sent kept known unknown written
hidden shown given gone lost wrong right correct incorrect valid invalid weak strong short long empty blank bad good
fine ok okay safe unsafe secure insecure secret private public new old different optional mandatory necessary temporary
random simple easy hard complex unique default reset change update use login work match plaintext text important stale
dead live ready enough somewhere elsewhere below above inside yes bcrypt argon2 argon2id scrypt pbkdf2 sha256 sha-256
base64 oauth2 utf-8 bitwarden keepass keepassxc lastpass vault flag option argument parameter instead when if continue
mine yours ours unset broken forgotten stolen first last length
proceed anyone everyone them unlock connect falsch abgelaufen sicher unsicher leer geheim richtig korrekt schwach
ungültig faux expiré incorrecta incorrecto segura correcta débil errada fraca incorreta scaduta sbagliata verlopen
fout"""


def redact(text: str) -> str:
    """Return the text with each secret replaced by `[redacted]`. Redacting the result changes nothing."""
    for _ in range(_PASSES):  # Taking one secret out can put another beside a label.
        pieces, done = [], 0
        for start, end in sorted([*_by_shape(text), *_by_cue(text)]):
            if start >= done:
                pieces += [text[done:start], REDACTED]
            done = max(done, end)
        if not pieces or (cleaned := "".join(pieces) + text[done:]) == text:
            return text
        text = cleaned
    return REDACTED


def _is_literal(value: str) -> bool:
    return bool(value) and not value.startswith(REDACTED[:-1]) and not _compile(_REFERENCE).match(value[:200])


def _is_ordinary(word: str) -> bool:
    is_descriptive = re.fullmatch(r"[a-z-]{2,20}(?:ed|ing|ly|[ai]ble|ive|less)", word)
    return bool(is_descriptive) or word.lower() in _ORDINARY.split()


def _is_opaque(value: str) -> bool:
    """Unlike a word, a name in code or a small number."""
    mixed = r"\d[A-Za-z]|[A-Za-z]\d|\d{10}|[a-z][A-Z]{2}[a-z]|[a-z][A-Z][a-z][A-Z]|[A-Za-z][!@#$%^&*+]\w"
    return len(value) >= 6 and bool(re.search(mixed, value)) and _is_literal(value) and not _is_ordinary(value)


def _is_worded(value: str) -> bool:
    return bool(re.fullmatch(r"(?:\w+[_.-])+[a-z]{4,}|[a-z]+(?:[A-Z][a-z]+)+", value[:80]))


def _is_made_up(value: str) -> bool:
    """Opaque, and unlike the name of a standard or a version: "OAuth2", "sha256sum", "user2_name"."""
    kinds = sum(bool(re.search(kind, value)) for kind in ("[a-z]", "[A-Z]", r"\d", "[!@#$%^&*+?]"))
    is_rich = len(value) >= (8 if kinds > 2 else 16)
    return is_rich and " " not in value and _is_opaque(value) and not _is_worded(value)


def _is_random(value: str) -> bool:
    """Changes between capitals, small letters and digits as often as chance would, unlike hashes, names and paths."""
    runs = re.findall(r"[A-Z][a-z]{2,}|[A-Z]+|[a-z]+|\d+", value)
    return len(runs) > len(value) * 0.42 and all(re.search(kind, value) for kind in ("[G-Z]", "[g-z]", r"\d"))


def _is_phrase(value: str) -> bool:
    """As "correct horse battery staple", unlike "checked on every login"."""
    words = value.split()
    return sum(map(_is_ordinary, words)) <= len(words) // 4


def _is_card(value: str) -> bool:
    digits = [int(digit) for digit in reversed(value) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _mask(characters: bytes) -> bytes:
    return bytes(ord("x") if byte in characters else 0 for byte in range(256))


_DIGITS = _mask(b"0123456789")
_UNBROKEN = _mask(bytes(byte for byte in range(128) if chr(byte).isalnum()) + b"_.:+/=-")
_RUN = b"x" * 19


def _by_shape(text: str) -> Iterator[Stretch]:
    plain = text.encode("ascii", "replace")
    if _RUN in (runs := plain.translate(_UNBROKEN)):
        for run in re.finditer(_RUN + b"+", runs):
            yield from _found(_VENDOR, bool, text, *run.span())
            yield from _found(_RANDOM, _is_random, text, *run.span())
    if b"x" * 15 in plain.translate(_DIGITS, delete=b" -"):
        yield from _found(_CARD, _is_card, text, 0, len(text))


def _found(pattern: str, is_secret: Callable[[str], bool], text: str, start: int, end: int) -> Iterator[Stretch]:
    matches = _compile(pattern).finditer(text, start, end)
    return (match.span("secret") for match in matches if is_secret(match["secret"]))


_CUED: list[tuple[tuple[str, ...], list[Rule]]] = [
    (("-----begin", "---- begin", "putty-user"), [(_KEY_BLOCK, bool)]),
    (("://",), [(_URL_LOGIN, _is_literal), (_URL_TOKEN, _is_opaque)]),
    (("sig=", "signature=", "code=", "jwt=", "sessionid=", "session_id="), [(_URL_QUERY, _is_opaque)]),
    (("hooks.slack", "api/webhooks", "webhookb2", "hooks/catch"), [(_WEBHOOK, _is_opaque)]),
    (("authorization", "bearer "), [(_HEADER, _is_opaque)]),
    (("cookie",), [(_COOKIE, _is_literal)]),
    (("seed phrase", "seed words", "seed_phrase", "recovery phrase", "mnemonic"), [(_SEED, bool)]),
    (("passphrase", "password"), [(_PHRASE, _is_phrase), (_CHANGED, _is_opaque)]),
    (("login", "log in", "sign in", "creds", "credentials"), [(_SIGN_IN, _is_made_up)]),
    (("backup code", "recovery code"), [(_CODES, lambda codes: len(codes) >= 8)]),
    (("echo ",), [(_PIPED, _is_literal)]),
    (("auth",), [(_PAIR, _is_literal)]),
    (("pin", "passcode", "cvv", "cvc", "暗証番号"), [(_PIN, bool)]),
    (
        tuple(f"{lock} code" for lock in ("door", "alarm", "gate", "lock", "box", "safe", "entry", "garage")),
        [(_PIN, bool)],
    ),
    (("-u", "--user"), [(_LOGIN_FLAG, _is_literal), (_SAMBA_FLAG, _is_literal)]),
    (("htpasswd -",), [(_HTPASSWD, _is_literal)]),
    (("mysql", "mariadb"), [(_COMMAND % "-p", _is_literal)]),
    (("sshpass", "docker login", "mongo"), [(_COMMAND % "-p ?", _is_literal)]),
    (("redis-cli",), [(_COMMAND % "-a ", _is_literal)]),
    (("identified by ",), [("(?i)identified by (?=['\"])" + _ARGUMENT, _is_literal)]),
]
_RULES = {cue: rules for cues, rules in _CUED for cue in cues}
_LABELS = {
    **dict.fromkeys([*_PASSWORDS.split(), "mot de passe"], "password"),
    **dict.fromkeys(_ABBREVIATIONS.split(), "abbreviation"),
    **dict.fromkeys(_KEYS.split(), "key"),
}


@cache
def _cues(is_ascii: bool) -> re.Pattern[str]:
    """Longest first, and grouped by first letter, which halves the time of a scan."""
    tails: dict[str, list[str]] = {}
    for cue in sorted(_RULES | _LABELS, key=len, reverse=True):
        if cue.isascii() or not is_ascii:
            tails.setdefault(cue[0], []).append(re.escape(cue[1:]) + ("(?![a-z])" if cue in _LABELS else ""))
    return re.compile("|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in tails.items()))


def _by_cue(text: str) -> Iterator[Stretch]:
    read_to: dict[str, int] = {}  # What a pattern has matched is not read again for each cue inside it.
    for cue in _cues(text.isascii()).finditer(text.replace("İ", "I").lower()):  # Lowering İ would shift the offsets.
        if cue[0] in _LABELS and cue.start() >= read_to.get("label", 0):
            for span in _labelled(text, cue):
                read_to["label"] = span[1]
                yield span
        for pattern, is_secret in _RULES.get(cue[0], ()):
            if cue.start() >= read_to.get(pattern, 0) and (match := _compile(pattern).match(text, cue.start())):
                read_to[pattern] = match.end()
                if is_secret(match["secret"]):
                    yield match.span("secret")


def _labelled(text: str, label: Match) -> Iterator[Stretch]:
    before, kind = text[max(0, label.start() - 120) : label.start()], _LABELS[label[0]]
    if (
        label[0] == "password"
        and before[-1:] == " "
        and (first := _compile(_VALUE_FIRST).search(before))
        and _is_opaque(first["secret"])
    ):
        yield label.start() - len(before) + first.start("secret"), label.start() - len(before) + first.end("secret")
    if kind != "password" and _compile(_OTHER_KEYS).search(before[-16:]):
        return
    for link, is_secret in ((_LINK, _is_tied), (_LOOSE_LINK, _is_loosely_tied)):
        if not (match := _compile(link + _VALUE).match(text, label.end())):
            continue
        value = match["quoted"] or match["word"].rstrip(".,;:)}'\\")
        start = match.start("quoted" if match["quoted"] else "word")
        if value.startswith(REDACTED[:-1]) or (match["suffix"] and re.search(_ABOUT_A_SECRET, match["suffix"])):
            return
        if _is_literal(value) and is_secret(value, match, before, kind):
            whole = len(match["word"] or "") == _LONGEST_WORD and _compile(r"[^\s\"]*").match(text, start)
            yield start, whole.end() if whole else start + len(value)
            return


def _is_tied(value: str, link: Match, before: str, kind: str) -> bool:
    is_flag = bool(re.search(r"(?:^|\s)--?(?:[a-z]+-)*(?:store|api)?$", before[-30:])) and value[0] != "-"
    return _is_key(value, link, before, is_flag) if kind == "key" else _is_password(value, link, before, kind, is_flag)


def _is_loosely_tied(value: str, link: Match, before: str, kind: str) -> bool:
    if kind == "key":
        return len(value) >= 16 and _is_made_up(value) and not _is_any_key(link, before) and "/" not in value
    return (kind == "password" or before[-1:] == "_") and _is_made_up(value)


def _is_any_key(link: Match, before: str) -> bool:
    """Whether the label is a bare "key" or "auth", which are mostly no secret."""
    is_bare = link.string[link.start() - 3 : link.start()].lower() in ("key", "uth")
    return is_bare and not re.search(r"(?i)(?:api|secret|access|private).?$", before[-9:])


def _is_key(value: str, link: Match, before: str, is_flag: bool) -> bool:
    """Tokens and keys are made by machines, and the words have other senses, so the value has to look the part."""
    label = link.string[link.start() - 3 : link.start()]
    if " " in value:
        return False
    is_worded = _is_worded(value)
    if _is_any_key(link, before):
        return len(value) >= 16 and _is_opaque(value) and not is_worded
    if not link["sign"]:
        return len(value) >= (8 if link["verb"] or is_flag else 16) and _is_opaque(value) and not is_worded
    if is_flag or (label.isupper() and not (link["quoted"] and is_worded and value.count("-") < 2)):
        return len(value) >= 6 and not value.isdigit()
    return _is_opaque(value) or (not is_worded and len(value) >= (10 if link["quoted"] else 16) and value.isalpha())


def _is_password(value: str, link: Match, before: str, kind: str, is_flag: bool) -> bool:
    """A password can be any word, so a plain one counts where it is assigned, quoted or ends the clause."""
    is_assigned = bool(link["sign"] and link["quoted"]) or link["sign"] in ("=", ">")
    if kind == "abbreviation" and not is_flag and before[-1:] != "_":
        is_own_word = not before[-1:].isalpha() or link.string[link.start() - 1].isupper()
        return is_own_word and bool(link["sign"] or link["verb"]) and _is_opaque(value)
    if is_assigned or _is_opaque(value):
        return True
    if _is_ordinary(value) or len(value) < 4:
        return False
    if not (link["sign"] or link["verb"] or link["particle"]):
        return is_flag or bool(link["quoted"] and " " not in value)
    after = link.string[link.start("word") + len(value) : link.end() + 8]
    return bool(
        link["quoted"] or re.match(r" *(?:$|[\n\r.,;)}#]|[^\x00-\u052f])| (?:and|but|so|if|for|now|btw)\b", after)
    )
