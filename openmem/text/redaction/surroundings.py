"""Secrets known by what surrounds them: a URL, a header, a command or a statement."""

from collections.abc import Callable

from openmem.text.redaction.values import is_invented, is_literal, is_opaque, is_ordinary, is_phrase

Rule = tuple[str, Callable[[str], object]]  # A pattern with a group `secret`, and a test of what it caught.

_KEY_BLOCK = r"""(?x)(?P<secret>(?:-{4,5}\ ?BEGIN\ [A-Z0-9 ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-{4,5}|PuTTY-User-Key-File-.*)
    (?:(?:\s|\\[nr]|[>"'+,#])*+(?:
        (?:Proc-Type|DEK-Info|Version|Comment|Encryption|P[a-z]+-(?:Lines|MAC)|Argon2-\w+|Key-Derivation):[^\n\\]*
        |[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]++(?=[\r\n\\"]|\ ?-{4}|\Z)))*+
    (?:(?:\s|\\[nr]|[>"'+,#])*+-{4,5}\ ?END\ [A-Z0-9 ]{0,50}-{4,5})?)"""
_URL_LOGIN = r"://[^\s:/]{0,100}+:(?!\d{1,5}(?:[/?#][^\s@]{0,200}[=/][\w.+-]{0,64}|/[\w.-]{0,200})@|\d{1,5}/@)(?P<secret>[^\s\"/]{1,2000}|[^\s\"@]{1,100})@(?=[\w\[])"
_URL_TOKEN = r"://(?P<secret>[\w-]{20,200}+)@"
_URL_QUERY = r"(?i)(?<=[?&#-])[a-z_]{1,12}=(?P<secret>[\w%.~+/=-]{12,})"
_WEBHOOK = r"(?:hooks\.slack\.com/[a-z]{1,12}|api/webhooks|webhookb2|hooks/catch)/(?P<secret>[\w/@-]{20,})"
_HEADER = r"""(?aix)(?:bearer\ |authorization["'\]]{0,2}\ {0,3}[:=,]\ {0,3}["']?(?:[a-z]{3,8}\ )?)
    (?P<secret>[\w.~+/=|-]{7,}[\w=])"""
_SCHEME = r"""(?i)authorization: (?:bearer|token|basic) (?P<secret>[\w.~+/=|-]{8,})(?=["'\n]|$)"""
_COOKIE = r"""(?ix)(?:cookie(?:["']?:\ {0,3}|(?<=--cookie)[ =]|(?<=\.cookie)\ =\ )|(?<!\S)-b\ (?=["']))["']?
    (?P<secret>[\w.-]{1,80}=[^\s;"']+(?:;\ ?[\w.-]{1,80}=[^\s;"']*)*)"""
_WORDS = r"""(?ix)[a-z]{4,10}(?:[ _](?:phrase|words))?(?:\ (?:for|to|of)(?:\ \w{1,20}){1,3}?)?(?:\ is:?|\ are:?|\ ?[:=])
    [\s"'`]{1,8}(?P<secret>(?:%s(?:\d\d?[.)]\ ?)?(?!(?:the|and|for|with|but|not)\b)(?:[a-z]{3,12}|\d{2,4})\b){%s})"""
_SEED = _WORDS % (r"[\s,]{0,4}", "12,25")
_PHRASE = _WORDS % ("[ ]?", "3,8") + r"(?=[.,;\n]|$)"
_PIN = r"""(?ix)(?:\b(?-i:PIN)|(?:(?<=my\ )|(?<=card\ |bank\ )|(?<=sim\ )|(?<=phone\ ))pin|\bpin[ _-]?(?:code|number)
    |\bpin(?=\ (?:for|of|to|on)\ (?:my|our|the\ (?:card|phone|door|alarm)))|\bpin(?=\ is\ |:\ ?\d{4,8}\b)
    |(?:door|alarm|gate|lock|box|safe|entry|garage|access)\ co(?:de|mbination|mbo)|passcode|\bcv[vc]2?|暗証番号)
    (?:\ (?:for|of|to|on)(?:\ [a-z]{1,20}){1,4}?)?(?:\ \([^()\n]{1,40}\))?
    (?:\ (?:is|ist|est|es)|は)?[\s:="']{0,4}(?P<secret>\d\d(?:-\d\d){2,3}|\d{3,8})(?!\d|\.\d)"""
_ONE_TIME = r"""(?ix)(?:\w{3,14}[ -](?:pass)?code|\botp|验证码|認証コード|인증번호)(?:\ [^\W\d]{1,12}){0,5}?
    [\s:：="'是为は는]{1,4}(?P<secret>\d{3}[ -]\d{3}|\d{4,8})(?!\d|\.\d)"""
_ARGUMENT = r"""(?P<quote>["'])?(?P<secret>(?(quote)[^\n"']|[^\s"'`])+)"""
_LOGIN_FLAG = r"""(?<!\S)(?:-u ?|--user[ =])["']?[\w.@-]{0,80}+:(?![\d/]{1,9}(?!\S))(?P<secret>[^\s"']+)"""
_KEY_AS_USER = r"""(?<!\S)(?:-u ?|--user[ =])["']?(?P<secret>[\w.-]{8,200}+):(?![^\s"'])"""
_CURL_LOGIN = r"(?:[^\n|;]|(?<=\\)\n){0,400}? " + _LOGIN_FLAG
_SAMBA_FLAG = r"""(?<!\S)-U ?["']?[\w.\\/@-]{1,80}+%(?P<secret>[^\s"']+)"""
_HTPASSWD = r"htpasswd -(?:(?=\w{0,5}n)\w{0,5}b\w{0,5}|\w{0,5}b\w{0,5} \S{1,200}+) \S{1,80}+ " + _ARGUMENT
# Three plain words after a program's name are prose, and `-p 80:80` is Docker's.
_COMMAND = r"(?!\w{1,20}(?: [a-z]{1,20},?){3} )[^\n|;]{0,200}? %s(?![\s-]|[\d.]{1,15}:\d)" + _ARGUMENT
_USER_FIRST = r"(?<!\S)(?:-[uU]|--user(?:name)?) \S{1,80}+ -[pP] " + _ARGUMENT
_LOGIN_COMMAND = r"login(?: [\w.:/-]{1,80}\.[\w:/]{1,30})?(?= -)[^\n|;]{0,200}? -p ?(?![\s-])" + _ARGUMENT
_ORACLE = r"(?:sqlplus(?: -\w)?\s|thin:)\w{1,40}/(?P<secret>[^\s@]{1,80})"
_IDENTIFIED = r"(?i)identified (?:with \w{1,40} )?(?:by|as) (?:password )?(?=['\"]|\S*\d)" + _ARGUMENT.replace(
    r"\s", r"\s;"
)
_PGPASS = r":5432:[\w*-]{1,64}:[\w*-]{1,64}:(?P<secret>\S+)"
_COOKIE_LINE = r"(?i)\t(?:true|false)\t/\S{0,200}\t(?:true|false)\t[\d.]{1,20}\t\S{1,100}\t(?P<secret>\S+)"
_COOKIE_VALUE = r""""[Vv]alue": ?"(?P<secret>(?:[^"\\\n]|\\.){8,4096}+)\""""
_DSN = r"""(?<![^\s"'`=(])[\w.-]{1,40}+:(?!//)(?P<secret>[^\s"'`]{1,100})@(?:tcp\(|unix\(|[\w.-]{1,100}+:\d{4,5}\b)"""
_CHPASSWD = r"""echo ["']?\w{1,40}:(?P<secret>[^\s"']{1,100})["']? ?\| ?(?:sudo )?chpasswd"""
_PIPED = r"echo (?:-n )?" + _ARGUMENT + r"""["']? ?\| ?(?:sudo -S|[^\n|]{0,100}--(?:password-stdin|with-token))"""
_PAIR = r"""(?i)auth ?[=(]\(?["'][^\s"']{1,80}["'], ?["'](?P<secret>[^\n"']{1,200})["']"""
_SIGN_IN = r"""(?ix)(?:(?:log|sign)\ ?in|cred(?:ential)?s|password)(?:\ (?:is|are|as|with)|:){1,2}\ [\w.@-]{1,80}
    (?:\ (?:/|with|and)\ |[:/])["'`]?(?P<secret>[^\s"'`]{5,80}[^\s"'`.,;])"""
_CHANGED = r"(?i)password from (?P<secret>\S{1,80} to \S{0,80}[^\s.,;])"
_CODES = r"""(?ix)[a-z]{6,8}\ codes?(?:\ is|\ are)?:?\s{1,4}+
    (?P<secret>(?:[\s,]{0,4}(?=[a-z-]{0,12}\d)[a-z\d-]{4,24}\b){1,40})"""


def _by_cue(table: list[tuple[str, list[Rule]]]) -> dict[str, list[Rule]]:
    rules: dict[str, list[Rule]] = {}
    for cues, found in table:
        for cue in cues.split("|"):
            rules.setdefault(cue, []).extend(found)
    return rules


def _is_unusual(value: str) -> bool:
    return is_literal(value) and not is_ordinary(value)


_LOCKS = ("door", "alarm", "gate", "lock", "box", "safe", "entry", "garage", "access")
_SENT = ("time", "verification", "2fa", "mfa", "sms", "security", "authenticator", "authentication")
# Each of these patterns starts at its cue.
AT_CUE = _by_cue([
    ("-----begin|---- begin|putty-user", [(_KEY_BLOCK, bool)]),
    ("://", [(_URL_LOGIN, is_literal), (_URL_TOKEN, is_opaque)]),
    ("sig=|signature=|code=|jwt=|sessionid=|session_id=", [(_URL_QUERY, is_opaque)]),
    ("hooks.slack|api/webhooks|webhookb2|hooks/catch", [(_WEBHOOK, is_opaque)]),
    ("authorization|bearer ", [(_HEADER, is_opaque)]),
    ("authorization", [(_SCHEME, _is_unusual)]),
    ("cookie|-b ", [(_COOKIE, is_literal)]),
    ("\ttrue\t|\tfalse\t", [(_COOKIE_LINE, is_literal)]),
    ("seed phrase|seed words|seed_phrase|recovery phrase|mnemonic", [(_SEED, bool)]),
    ("passphrase|password", [(_PHRASE, is_phrase), (_CHANGED, is_opaque)]),
    ("login|log in|sign in|creds|credentials|password", [(_SIGN_IN, is_invented)]),
    ("backup code|recovery code", [(_CODES, lambda codes: len(codes) >= 8)]),
    ("echo ", [(_PIPED, is_literal), (_CHPASSWD, is_literal)]),
    ("auth", [(_PAIR, is_literal)]),
    ("|".join(["pin|passcode|cvv|cvc|暗証番号", *(f"{lock} co" for lock in _LOCKS)]), [(_PIN, bool)]),
    ("|".join(["otp|验证码|認証コード|인증번호", *(f"{kind} code" for kind in _SENT)]), [(_ONE_TIME, bool)]),
    ("-u|--user", [(_LOGIN_FLAG, is_opaque), (_KEY_AS_USER, is_opaque), (_USER_FIRST, is_invented)]),
    ("-u", [(_SAMBA_FLAG, is_literal)]),
    ("http -a |xh -a ", [(r"\w+ -a \S{1,80}?:" + _ARGUMENT, is_literal)]),
    ("curl ", [(_CURL_LOGIN, is_literal)]),
    ("login", [(_LOGIN_COMMAND, is_literal)]),
    ("htpasswd -", [(_HTPASSWD, is_literal)]),
    ("mysql|mariadb|7z |7za |rar ", [(_COMMAND % "-p", is_literal)]),
    ("sshpass|mongo|cqlsh", [(_COMMAND % "-p ?", is_literal)]),
    ("sqlcmd|isql|zip |mosquitto_|ipmitool", [(_COMMAND % "-P ", is_literal)]),
    ("ldap|-generic-", [(_COMMAND % "-w ", is_literal)]),
    ("redis-cli", [(_COMMAND % "-a ", is_literal)]),
    ("sqlplus|thin:", [(_ORACLE, is_literal)]),
    ("securestring ", [("(?i)securestring (?:-string )?(?=['\"])" + _ARGUMENT, is_literal)]),
    ("identified ", [(_IDENTIFIED, is_literal)]),
    (":5432", [(_PGPASS, is_literal)]),
])  # fmt: skip
# Each of these is looked for once, in the whole of a text that has its cue.
NEAR_CUE = _by_cue([
    ("@tcp(|@unix(|:3306|:5432|:6379|:27017|:1433", [(_DSN, is_literal)]),
    ('"httponly"|"samesite"|"hostonly"|"secure":|"expirationdate"', [(_COOKIE_VALUE, is_literal)]),
])  # fmt: skip
