"""Secrets that follow a credential's name, in code or in a sentence."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from openmem.text.redaction.values import (
    REDACTED,
    Span,
    compiled,
    is_invented,
    is_like_a_password,
    is_literal,
    is_opaque,
    is_ordinary,
    is_worded,
)

# A password can be any word. A short name has other senses. A key is made by a machine, so it has to look the part.
Kind = Literal["password", "short", "key"]

_PASSWORDS = """password, passwd, passphrase, passcode, requirepass, masterauth, passwort, kennwort, mot de passe, mdp
contraseña, contrasena, contrasenya, mi clave, la clave, clave de acceso, senha, palavra-passe, wachtwoord, hasło, haslo
heslo, lösenord, adgangskode, kodeord, passord, passordet, salasana, salasanani, jelszó, jelszavam, şifre, sifre, sifrem
parola, parolam, lozinka, geslo, mật khẩu, kata sandi, пароль, пароля, парола, κωδικός, كلمة المرور, كلمة السر, رمز عبور
סיסמ, पासवर्ड, รหัสผ่าน, 密码, 密碼, 口令, パスワード, 비밀번호, 비번, 암호, wifi key, wi-fi key, wifi code, wi-fi code
wpa key, wpa2 key, network key, wlan-schlüssel, clé wifi"""
_SHORT = "pass, pwd, pw, psk"
_KEYS = """secret, token, key, credential, credentials, creds, auth, cookie, sessid, schlüssel, clé, clé api, chave
токен, ключ, 密钥, 秘钥, 令牌, トークン, キー, 토큰"""
_ENGLISH = r"(?i)pass(?:word|wd|phrase|code)?|pwd?|psk|secret|token|key|cred\w+|auth|cookie"
NAMES: dict[str, Kind] = {}
_kind: Kind
for _kind, _names in (("password", _PASSWORDS), ("short", _SHORT), ("key", _KEYS)):
    NAMES |= dict.fromkeys(_names.replace("\n", ", ").split(", "), _kind)

_LONGEST_WORD = 256
# A bare value ends where a tidy list of further parameters begins.
_VALUE = rf"""(?x)(?:N?(?P<quote>\\?["'`]|[“‘«「])
      (?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n\\”’»」])){{1,300}}+)(?:(?P=quote)|[”’»」])
    |["'`]?(?P<word>(?:(?![&;,][\w ]{{1,20}}=[\w%.+:/@-]{{0,200}}+(?:[&;,\s"')]|$)|</|\\n)
      [!#-_a-~\xc0-\u052f]){{1,{_LONGEST_WORD}}}))"""
# An app password is typed in groups.
_TO_THE_SPACE = rf"""(?:[a-z]{{4}} ){{3}}[a-z]{{4}}\b|(?:[^\s"\\]|\\(?!n)){{0,{_LONGEST_WORD}}}"""
_SUFFIX = r"(?x)(?P<suffix>(?:[_-][A-Za-z0-9]{1,12}){0,4}|\d)"
_ASSIGNS = rf"""{_SUFFIX}(?:\\?["'*\]]){{0,2}}(?::\ ?str(?:ing)?(?=\ =)|(?i:\ for\ '\S{{1,80}}')(?=\ =))?
    (?P<sign>[ \t]{{0,20}}(?::=|:-|<-|=>|=(?!=)|:(?!:)|：)(?:\*\*\ )?[ \t]{{0,20}}|>(?=[^<\s]{{1,200}}+</))"""
# Tables, calls, a name and its value.
_PAIRS = rf"""{_SUFFIX}(?:\ \([^()\n]{{1,40}}\))?
    (?:(?P<sign>["']?,?\s{{1,40}}["']?value["']?\ ?[:=]\ ?|\((?=["']))|["'],\ ?(?=["'])|\ --body\ |\t
      |[*`]{{0,2}}\ {{0,40}}(?:\||[-=]>|→|[:=](?:\ [|>]-?)?)\s{{1,40}})"""
_FOLLOWS = rf"{_SUFFIX}\ (?P<sign>)"
# After these the name is what the sentence is about, unlike in "the password form is …".
_GOES_ON = r"""(?x)[,']|\ (?:\(|(?:is|are|was|will|should|has|got|for|to|of|on|at|in|i|we|you|that|which|here|and
    |è|é|est|es|ist|[-—])(?![\w-]))"""
_SAYS = r"""(?ix)(?:(?:'s|\b(?:is|was|are|be|to|ist|lautet|est|es|é|è|är|er|je|là|adalah)|\ [-—=])
      (?:\ (?:now|still|just|actually|simply|set\ to))?:?\s{1,4}|[:：]\s{1,4}
    |(?:是|为|為|改成了?|は|を|는|은|คือ)[:： ]{0,2})(?:[\w.@-]{1,40}\ ?[/:]\ ?(?=\S*\d))??"""
# All that may stand before a plain word: "the password for the old box (the blue one) is …".
_WHICH_ONE = r"""(?ix)(?:(?:for|to|of|on|fürs?|von|pour|d[eaoiu]l?|para|per|voor|van|от|для)\b
    (?:(?!\ is\ |\ was\ )[^,])*|(?:I|we)\ \w+|(?:will|should)(?:\ now)?)?"""
_REST_OF_SENTENCE = r"(?:\([^()\n]{1,60}\)|[^\n.!?;。，]|[.!?](?=\w)){0,100}+[\n]{0,2}"
_TOKEN = r"(?<![!#-&*-9<-_a-~])[!#-&*-9<-_a-~]{6,}"
_CLAUSE_ENDS = r" *(?:$|[\n\r.,;)}#]|[^\x00-\u052f])| (?:and|but|so|if|for|now|btw|ok|okay|lol|thanks|thx|please|pls)\b"
_VALUE_FIRST = r"""(?<!\S)["'`]?(?P<secret>\S{6,80}?)["'`]? (?:as|is|for) (?:the|my|our)(?: \w{1,20})? $"""
_OTHER_KEYS = r"""(?ix)(?:public|pub|primary|foreign|cache|idempotency|sort|partition|object|s3|page|next|host|gpg
    |design|issue|boarding|ski|bus|season|mountain)[ _-]?$"""
_SECRET_KEYS = (
    r"(?i)(?:api|secret|access|private|encryption|signing|master|licen[cs]e|subscription|app|auth|jwt|client|redis).?$"
)
_ABOUT_A_SECRET = r"""(?ix)file|path|dir|ur[li]|name|type|expir|env|field|policy|limit|size|ttl
    |[_-](?:id(?:s|entifier)?|len(?:gth)?|count|rate|min|max|budget|header|issuer|provider|mode|method|algo(?:rithm)?
      |hasher|required|enabled|encryption)(?![a-z])"""


class Name(NamedTuple):
    kind: Kind
    written: str
    before: str

    @property
    def is_flag(self) -> bool:
        return bool(compiled(r"(?:^|\s)--?(?:[a-z]+-)*(?:store|api|key)?$").search(self.before[-30:]))

    @property
    def is_variable(self) -> bool:
        """As DB_PASSWORD."""
        return self.written.isupper() and (self.before[-1:] == "_" or self.before[-2:].isupper())

    @property
    def is_header(self) -> bool:
        return bool(compiled(r"""(?:-H|--header) ["'][\w-]*$""").search(self.before[-50:]))

    @property
    def is_vague(self) -> bool:
        """Whether it is a bare "key" or "auth", which are mostly no secret."""
        is_bare = self.written.lower() in ("key", "auth", "clé", "chave", "ключ", "キー", "schlüssel")
        return is_bare and not self.is_specific

    @property
    def is_specific(self) -> bool:
        return bool(compiled(_SECRET_KEYS).search(self.before[-14:]))


class Value(NamedTuple):
    text: str
    span: Span
    is_quoted: bool
    ends_clause: bool


def by_name(text: str, start: int, cue: str) -> Iterator[Span]:
    end = start + len(cue)
    name = Name(NAMES[cue], text[start:end], text[max(0, start - 120) : start])
    if name.kind == "password":
        if name.before.endswith(" ") and (first := compiled(_VALUE_FIRST).search(name.before)):
            at = start - len(name.before) + first.start("secret")
            yield from [(at, at + len(first["secret"]))] if is_opaque(first["secret"]) else []
    elif compiled(_OTHER_KEYS).search(name.before[-16:]):
        return
    elif name.kind == "short" and name.before[-1:].isalpha() and not name.written[0].isupper() and not name.is_flag:
        return  # As in "bypass".
    for link, is_secret in ((_ASSIGNS, _is_assigned), (_PAIRS, _is_paired), (_FOLLOWS, _is_argument)):
        if (tie := compiled(link).match(text, end)) and (value := _value_at(text, tie.end(), name)):
            if value.text.startswith(REDACTED[:-1]) or compiled(_ABOUT_A_SECRET).search(tie["suffix"]):
                return
            if is_literal(value.text) and is_secret(name, tie["sign"], value):
                yield _whole(text, value)
                return
    yield from _in_sentence(text, end, name)


def _value_at(text: str, start: int, name: Name) -> Value | None:
    if not (found := compiled(_VALUE).match(text, start)):
        return None
    if found["quoted"]:
        return Value(found["quoted"], found.span("quoted"), True, True)
    start, end = found.span("word")
    is_whole_line = name.is_variable and text[start - 1] == "=" and not compiled(r"[?&;]\w*$").search(name.before[-40:])
    if is_whole_line and (whole := compiled(_TO_THE_SPACE).match(text, start)):
        end = whole.end()
    word = text[start:end].rstrip(".,;:)}'`\\")
    end = start + len(word)
    return Value(word, (start, end), False, bool(compiled(_CLAUSE_ENDS).match(text[end : end + 8])))


def _whole(text: str, value: Value) -> Span:
    """Only so much of a value is read to judge it, but all of it goes."""
    rest = (
        not value.is_quoted and len(value.text) > _LONGEST_WORD - 8 and compiled(r'[^\s"]*').match(text, value.span[1])
    )
    return (value.span[0], rest.end()) if rest else value.span


def _is_assigned(name: Name, sign: str, value: Value) -> bool:
    text = value.text
    if name.kind == "key":
        if name.is_header or name.is_flag:
            return len(text) >= 6 and not text.isdigit() and (not name.is_vague or is_opaque(text))
        if name.is_vague or " " in text:
            return len(text) >= 16 and is_opaque(text) and not is_worded(text) and not compiled(r" \w+=").search(text)
        if name.written.isupper() and not (value.is_quoted and is_worded(text) and text.count("-") < 2):
            return len(text) >= 6 and not text.isdigit()
        if name.is_specific and len(text) >= 8 and not text[0].isupper() and _is_plain_password(value):
            return is_opaque(text) or not (is_worded(text) or "_" in text)
        return is_opaque(text) or (
            not is_worded(text) and len(text) >= (10 if value.is_quoted else 16) and text.isalpha()
        )
    is_in_code = name.is_flag or name.before[-1:] in ("_", ";") or name.before.endswith(("-passin ", "-passout "))
    if name.kind == "short" and not is_in_code and not name.before[-1:].isalpha():
        return is_opaque(text)
    return value.is_quoted or sign in ("=", ">") or is_opaque(text) or _is_plain_password(value)


def _is_paired(name: Name, sign: str | None, value: Value) -> bool:
    if name.kind == "key":
        return len(value.text) >= 16 and is_invented(value.text) and not name.is_vague and "/" not in value.text
    if name.kind == "short" and not name.is_variable:
        return False
    is_setting = name.kind == "password" and (name.is_variable or bool(sign)) and _is_plain_password(value)
    return (is_setting and " " not in value.text) or (is_invented(value.text) and (len(value.text) > 8 or bool(sign)))


def _is_argument(name: Name, _: str, value: Value) -> bool:
    """For a value that only a space parts from its name."""
    text = value.text
    if text[0] == "-":
        return False
    if name.kind == "key":
        least = 6 if name.is_flag else 8 if name.before[-1:] == "_" else 16
        return len(text) >= (16 if name.is_vague else least) and is_invented(text)
    is_command = compiled(r"(?:ENV|set -g?x|setenv|define|login \S+|nmcli .*|ENCRYPTED|WITH|LOGIN) \w*$")
    if name.is_flag or is_command.search(name.before[-60:]) or name.written in ("requirepass", "masterauth"):
        return len(text) >= 4 and not is_ordinary(text) and (name.is_flag or value.ends_clause)
    if name.kind == "short":
        return is_invented(text) and (name.written != "pass" or "user" in name.before[-40:].lower())
    is_single = value.is_quoted and " " not in text and not is_ordinary(text)
    return is_like_a_password(text) or is_single or (text.isdigit() and len(text) >= 6)


def _is_plain_password(value: Value) -> bool:
    """A plain word counts where it is quoted or ends the clause."""
    return len(value.text) >= 4 and value.ends_clause and not is_ordinary(value.text) and value.text[-1] != "?"


def _in_sentence(text: str, start: int, name: Name) -> Iterator[Span]:
    """Yield what the rest of the sentence says the credential is."""
    is_english = compiled(_ENGLISH).fullmatch(name.written)
    is_subject = bool(compiled(_GOES_ON).match(text[start : start + 10].lower()))
    if is_english and not is_subject and text[start : start + 1] not in ":：" and text[start : start + 1].isascii():
        return
    if not (sentence := compiled(_REST_OF_SENTENCE).match(text, start)):
        return
    for says in compiled(_SAYS).finditer(text, start, sentence.end() + 1):
        between = text[start : says.start()].strip()
        if between and is_english and not is_subject and between.isascii():
            return
        if (value := _value_at(text, says.end(), name)) and _is_said(name, between, says[0], value):
            yield _whole(text, value)
            return
    if (name.kind == "password" and not is_english) or (name.kind == "key" and is_subject and not name.is_vague):
        for token in compiled(_TOKEN).finditer(text, start, sentence.end()):
            if (value := _value_at(text, token.start(), name)) and _is_said(name, "…", "", value):
                yield _whole(text, value)
                return


def _is_said(name: Name, between: str, verb: str, value: Value) -> bool:
    text = value.text
    if not is_literal(text):
        return False
    if name.kind == "key":
        if name.is_specific and name.written.lower() == "secret" and not between and verb.strip() == "is":
            return is_invented(text) or _is_plain_password(value)
        least = 16 if name.is_vague or not verb else 12 if between else 8
        is_commit = len(text) == 40 and not verb
        return len(text) >= least and is_invented(text) and not is_commit and not (name.is_vague and between)
    if is_like_a_password(text) or (is_opaque(text) and not between and verb.strip() != "to"):
        return name.written != "pass" or not between
    is_changed = not between and compiled(r"(?i)\b(?:chang|set|reset|updat)").search(name.before[-40:])
    is_verb = bool(is_changed if verb.strip() == "to" else verb) and verb.strip() != "are"
    return (
        name.written != "pass"
        and is_verb
        and bool(compiled(_WHICH_ONE).fullmatch(between))
        and _is_plain_password(value)
    )
