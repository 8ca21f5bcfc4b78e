import pytest

from openmem.text.signatures import is_same_error, signatures


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (
            "src/a.ts(3,1): error TS2304: Cannot find name 'cy'.",
            "C:\\w\\b.ts(88,4): error TS2304: Cannot find name 'cy'.",
            True,
        ),
        ("12:01:07 ERROR job 4f9a21bc7 lost its lease", "ERROR job 77c0d1e2f lost its lease, any idea?", True),
        ("seeing KeyError: 'sku' when I check out", "E   KeyError: 'sku'", True),
        ("/a/bin/sync.sh: Permission denied", "/b/sync.sh: Permission denied", True),
        ("/a/sync.sh: Permission denied", "/a/keys.json: Permission denied", False),
        ("KeyError: 'sku'", "KeyError: 'sku_id'", False),
        ("Error: Cannot find module 'pg'", "Error: Cannot find module 'redis'", False),
        ("AxiosError: Request failed with status code 401", "AxiosError: Request failed with status code 502", False),
        ("Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379", False),
        ("Error: Process completed with exit code 1.", "Error: Process completed with exit code 1.", False),
        ("AssertionError: assert 3 == 4", "AssertionError: assert 3 == 4", False),
        (
            "Error: page crashed\nTypeError: cart is not iterable",
            "Error: page crashed\nRangeError: Invalid time value",
            False,
        ),
    ],
)
def test_an_error_is_known_by_what_does_not_vary(one, other, is_same):
    assert is_same_error(signatures(one), signatures(other)) == is_same


@pytest.mark.parametrize("text", ["fix the failing tests: all of them", "Step 2: add an error page", "I cannot log in"])
def test_a_persons_words_are_no_error(text):
    assert signatures(text, only_marked=True) == []
