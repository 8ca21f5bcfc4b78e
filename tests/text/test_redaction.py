import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openmem.text.redaction import REDACTED, redact
from tests.fake_secrets import SECRETS

HARMLESS = """
Commit 3f786850e387550fdab836ed7e6dc881de23001b fixed it.
The digest is sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08.
"integrity": "sha512-Xq3vT9aLm2Zr8KpW4yNc7HdB1sFg6JuE0oRi5VtYxM3kQw9ZpL2nC8bA=="
Session 550e8400-e29b-41d4-a716-446655440000 ended.
The cache key is 550e8400-e29b-41d4-a716-446655440000.
See /home/kai/Projects/Shop2/src/Components/UserProfile3/SettingsPanel.tsx and node_modules/a1/B2/c3.
AbstractSingletonProxyFactoryBean2Configuration is in version 10.4.1-rc.2.
The token is expired, so refresh the token and retry.
Set max_tokens=4096 and token_limit: 200000.
The token budget is 128k and the token count is 1234567.
The password is in 1Password.
My password is stored in the vault, and the password is wrong anyway.
The password is required. The password was changed. The password is too short.
The password is case-sensitive.
Password: must be at least 12 characters.
We use Bitwarden as the password manager, and argon2id for password hashing.
Use 1Password as the password store.
The password reset page is at /account/reset.
Add a password field and a "forgot password" link.
def login(user: str, password: str, token: Token | None = None):
connect(user=user, password=password, api_key=settings.api_key)
password = getpass() if token == "x" else os.environ["DB_PASSWORD"]
const token = await fetchToken2(user);
API_KEY=$API_KEY PASSWORD=${DB_PASSWORD} TOKEN=<your-token> SECRET=...
password: "{{ vault_db_password }}"
PASSWORD_FILE=/run/secrets/db and TOKEN_URL=https://example.com/oauth2/token
The API key is in OPENAI_API_KEY. The secret is called prod-db.
primary_key=True, sort_key=created_at, key=lambda row: row[0]
The key is to keep it simple. The secret is good butter.
The ssh key is id_ed25519_work_laptop, the token is v2-only and the secret is k8s-managed.
The password is checked server side. The password manager is pretty good overall.
Tests pass: 120, fail: 0. First pass: cleanup.
All tests pass on python3.12 now.
Run pwd, then look at PWD=/home/kai.
pwd: /srv/app
Run docker run -u 1000:1000 -p 8080:80 image, then git push -u origin feature:main.
Run mysql -u root -p shop, or mysql -P 3306, and mkdir -p out.
Pass the --password flag or use --token to log in.
Open http://localhost:3000/users/@kai or ssh://git@example.com:22/shop.git
Clone git@example.com:kai/shop.git and install sk-learn-compatible-estimators.
The branch is task-1234-add-retry-logic-to-worker.
Authorization: required for all endpoints, with a Bearer token in the header.
The cookie: chocolate. Cookies are set with SameSite=Lax.
Order 4111111111111112 came at 1767225600000; call +44 20 7946 0958.
Pin the version to 2024, and keep the seed phrase in the safe at home with the other important family papers.
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIq7Lm2Zr8KpW4yNc7HdB1sFg6JuE0oRi5VtYxM3k kai@laptop
We run mysql via docker run -p3306:3306 mysql, and docker run --name mongo -p 27017:27017 mongo.
Use mongo and run docker compose -p shop up
PASSWORD_HASHER=scrypt AUTH_TOKEN_HEADER=X-Auth TOKEN_ISSUER=example PASSWORD_REQUIRED=yes
The boarding pass is LH400-23A, the design token is color-blue500 and the password is unset.
columns = ["password", "address2", "token", "base64url"]
| password | varchar255 |
Log in with OAuth2 and check that the backup codes are printed.
Mein Passwort ist abgelaufen. Le mot de passe est dans le coffre.
密码在保险箱里。パスワードは1Passwordに保存しています。
""".strip().split("\n")
FORMS = [
    line
    for line in Path(__file__).with_name("secret_forms.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("# ")
]

PIECES = st.sampled_from(
    [
        *"\"'=:/@ \n-.,;\\",
        "password",
        "token",
        "key",
        " is ",
        "://",
        "Bearer ",
        "--",
        "-u ",
        "a1B2c3D4",
        "word",
        REDACTED,
    ]
    + [secret for _, secret in SECRETS.values()]
)
TEXTS = st.lists(PIECES | st.text(max_size=4), max_size=14).map("".join)


@pytest.mark.parametrize("kind", SECRETS)
def test_a_secret_goes_whole_and_its_sentence_stays(kind):
    sentence, secret = SECRETS[kind]
    assert redact(sentence) == sentence.replace(secret, REDACTED)


@pytest.mark.parametrize("form", FORMS)
def test_what_follows_a_credentials_name_goes_and_talk_about_it_stays(form):
    assert redact(re.sub("[⟦⟧]", "", form)) == re.sub("⟦.*?⟧", REDACTED, form)


@pytest.mark.parametrize("text", HARMLESS)
def test_harmless_text_survives(text):
    assert redact(text) == text


@given(st.lists(st.sampled_from(sorted(SECRETS.values())), min_size=1, max_size=6), st.sampled_from(HARMLESS))
def test_secrets_are_found_among_other_text(planted, filler):
    cleaned = redact("\n\n".join(f"{filler}\n{sentence}" for sentence, _ in planted))
    assert not any(secret[:8] in cleaned or secret[-8:] in cleaned for _, secret in planted)
    assert cleaned.count(filler) == len(planted)


@given(TEXTS)
def test_redacting_again_changes_nothing(text):
    assert redact(redact(text)) == redact(text)


@given(st.text(st.characters(), max_size=40))
def test_any_characters_may_surround_a_secret(noise):
    sentence, secret = SECRETS["github"]
    assert secret not in redact(f"{noise}\ud800\0 {sentence} {noise}")


def test_a_key_directly_after_chinese_text_or_an_escaped_newline_is_found():
    secret = SECRETS["gitlab"][1]
    assert redact(f"用这个{secret}登录") == f"用这个{REDACTED}登录"
    assert redact(f"first\\n{secret}") == f"first\\n{REDACTED}"


def test_a_password_may_hold_punctuation():
    for secret in ("a&b;c9'd", "$3cr3t!pw", "(x9]y{z7"):
        assert redact(f"my password is {secret} ok") == f"my password is {REDACTED} ok"


def test_a_long_labelled_value_goes_whole():
    assert redact(f"token={'a1' * 400} next") == f"token={REDACTED} next"


def test_a_secret_inside_a_harmless_value_is_found():
    assert redact('key: "host=db password=plum7tree"') == f'key: "host=db password={REDACTED}"'


@pytest.mark.parametrize(
    ("sentence", "secret"),
    [
        ("JWT_SECRET: {}", "somethinglongandplain"),
        ("SECRET_KEY = '{}'", "not-very-random"),
        ('{{"apiKey": "{}"}}', "qwertyuiopasdf"),
        ("deploy --api-key {} now", "abc123def456"),
        ("PGPASSWORD={} psql", "letmein"),
        ("**Password:** {}", "letmein"),
        ("I changed the password to {}.", "sunshine99"),
        ("the password is {} for the router", "swordfish"),
        ("the wifi password is {}", "blue whale 42"),
        ("redis-cli -a {} ping", "letmein"),
        ("the door code is {}", "4821"),
        ("my bank pin is {}", "4821"),
        ("PASSWORD_ADMIN={}", "letmein"),
        ("the login is admin / {}", "Tulip4&3x"),
        ("log in as admin with {}.", "Tulip4&3x"),
        ("The wifi password for the guest network at the office is {}", "Tulip4&3x"),
        ("the password I use is {}", "Tulip4&3x"),
        ("password -> {}", "Tulip4&3x"),
        ("password (staging): {}", "Tulip4&3x"),
        ("| db password | {} |", "Tulip4&3x"),
        ("- name: DB_PASSWORD\n  value: {}", "Tulip4&3x"),
        ("define('DB_PASSWORD', '{}');", "Tulip4&3x"),
        ('setPassword("{}")', "Tulip4&3x"),
        ("get(url, auth=('kai', '{}'))", "letmein"),
        ("echo '{}' | sudo -S reboot", "letmein"),
        ("I changed my password from {}.", "Tulip4 to Tulip5"),
        ("here's the api key:\n\n{}", "0a1b2c3d" * 3),
        ("gh secret set DEPLOY_TOKEN --body {}", "0a1b2c3d" * 3),
        ("API_KEY_PROD_EU_WEST={}", "0a1b2c3d" * 3),
        ("my backup codes are {}", "8291-3321 7712-0934"),
    ],
)
def test_a_weak_secret_is_known_by_its_label(sentence, secret):
    assert redact(sentence.format(secret)) == sentence.format(REDACTED)
