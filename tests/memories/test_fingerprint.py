import pytest

from openmem.memories.fingerprint import fingerprint

STORED = {
    "I live in Turku.": "446bc1087f7b5dc583d822a205956cca",
    "I don’t write C++, C# or .NET on snake_case days": "746d0e0adb2ff2847ea9c6832b49262c",
    "用户住在成都。": "45fecc28ca1094507bea62129c55a353",
    "मैं दिल्ली में रहता हूँ": "f5c13fde57906b1c01eafb522f2075f7",
    "Ｓtraße ５, 서울에 살아요": "98fc7cfaa838edb95e3344fcb467723f",
    "?!": "545f940d19fadff4ad456f917a684de2",
}


@pytest.mark.parametrize(("text", "stored"), STORED.items())
def test_fingerprints_that_databases_hold_keep_matching(text, stored):
    assert fingerprint(text) == stored


def test_a_fingerprint_ignores_case_punctuation_and_person():
    assert (
        fingerprint("I live in Turku.") == fingerprint("user lives in turku") == fingerprint("The user lives in Turku!")
    )
    assert fingerprint("I don't study at night") == fingerprint("User does not study at night.")
    assert fingerprint("我住在成都。") == fingerprint("用户住在成都")


def test_a_fingerprint_tells_facts_apart():
    texts = ["I know C", "I know C++", "I know C#", "I don't know C", "Port 54", "Port 45", "I am", "?", "\ud800"]
    assert len(set(map(fingerprint, texts))) == len(texts)
