import pytest
from hypothesis import given
from hypothesis import strategies as st

from openmem.inference.encoder import Encoder
from openmem.inference.tokenizer import FIRST_BYTE, NEWLINE, SEPARATOR, START, Tokenizer, listing_of

PIECES = {"▁": 5, "▁re": 5, "▁rebase": 12, "base": 9, "d": 5, "▁the": 3, "测试": 8, "测": 7, "试": 7}
PADDING = [f" {number}" for number in range(FIRST_BYTE + 256)]
SMALL = Tokenizer(listing_of([*PADDING, *PIECES], [*[0] * len(PADDING), *PIECES.values()]))
SHIPPED = Encoder("picker")


def spelled(tokens):
    return [list(PIECES)[token - len(PADDING)] if token >= len(PADDING) else token for token in tokens]


def test_a_word_is_split_into_its_cheapest_pieces():
    assert spelled(SMALL.encode("rebased the 测试")) == ["▁rebase", "d", "▁the", "▁", "测试"]


def test_a_character_that_the_vocabulary_lacks_is_spelled_in_bytes():
    assert spelled(SMALL.encode("theé")) == ["▁the", FIRST_BYTE + 0xC3, FIRST_BYTE + 0xA9]


def test_the_last_piece_of_the_listing_is_found_and_nothing_beyond_it():
    assert spelled(SMALL.encode("the试é😀")) == ["▁the", "试", *(FIRST_BYTE + byte for byte in "é😀".encode())]


def test_line_endings_spacing_and_wide_letters_make_no_difference():
    assert SMALL.encode(" ｔｈｅ \r\n\r\n\tthe\u00a0") == SMALL.encode("the\nthe")
    assert spelled(SMALL.encode("the\nthe")) == ["▁the", NEWLINE, "▁the"]


@given(st.text(st.characters(exclude_categories=())) | st.just("[CLS] [SEP] <0x0A> \ud800"))
def test_no_text_spells_a_special_token(text):
    assert not {START, SEPARATOR} & set(SHIPPED.tokenizer.encode(text))


@pytest.mark.parametrize(
    "sentence",
    [
        "Never push to the main branch without asking me.",
        "以后不要直接推送到主分支。",
        "以後不要直接推送到主分支。",
        "これからは必ずテストを書いてください。",
        "앞으로는 항상 한국어로 대답해 주세요.",
        "Никогда не отправляй изменения без проверки.",
        "Antworte mir bitte immer auf Deutsch.",
        "أجب دائما باللغة العربية",
        "हमेशा हिंदी में जवाब दो",
    ],
)
def test_common_languages_are_read_in_pieces_and_not_in_bytes(sentence):
    tokens = SHIPPED.tokenizer.encode(sentence)
    assert min(tokens) >= FIRST_BYTE + 256
    assert len(tokens) < len(sentence)
