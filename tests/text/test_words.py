import pytest

from openmem.text.words import content_words, index_terms


def test_plain_prose_needs_no_further_terms():
    assert index_terms("The café’s APIs — and 3 + 4 of them — open at #9.") == ""


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("call parseHTTPHeader", {"parse", "HTTP", "Header"}),
        ("C++17, F# and ASP.NET", {"Cplusplus", "Fsharp", "dotnet"}),
        ("我用Rust写代码", {"我用", "Rust", "写代", "代码", "码"}),
    ],
)
def test_words_that_the_index_cannot_see_are_spelled_out(text, terms):
    assert terms <= set(index_terms(text).split())


def test_content_words_are_lower_case_without_stop_words():
    assert content_words("We DON'T deploy the 数据库 in Zürich") == ["deploy", "数据", "据库", "zürich"]


def test_vowel_signs_stay_in_their_word():
    assert content_words("हिन्दी भाषा") == ["हिन्दी", "भाषा"]
