import pytest

from openmem.text.stems import language_of, stem, stems


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("Deploying", "deploys", "english"),
        ("bought", "buying", "english"),
        ("таблица", "таблицами", "english"),
        ("Datenbanken", "Datenbank", "german"),
        ("facturas", "factura", "spanish"),
    ],
)
def test_forms_of_a_word_share_a_stem(one, other, language):
    assert stem(one, language) == stem(other, language)


def test_stems_are_those_of_the_content_words():
    assert stems("We are moving the invoices to 数据库") == ["move", "invoic", "数据", "据库"]
    assert stems("We are moving the invoices", only_telling=True) == ["invoic"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("wo ist die Rechnung", "german"),
        ("où sont les factures", "french"),
        ("where is it", "english"),
        ("redis", None),
    ],
)
def test_a_language_is_told_by_its_commonest_words(text, language):
    assert language_of(text) == language
