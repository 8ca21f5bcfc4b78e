import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openmem.errors import ModelFailed
from openmem.inference import encoder
from openmem.inference.encoder import FIRST_BYTE, NEWLINE, SEPARATOR, START, Encoder, Passage, Tokenizer

PIECES = {"▁": 5, "▁re": 5, "▁rebase": 12, "base": 9, "d": 5, "▁the": 3, "测试": 8, "测": 7, "试": 7}
PADDING = [f" {number}" for number in range(FIRST_BYTE + 256)]
SMALL = Tokenizer([*PADDING, *PIECES], [*[0] * len(PADDING), *PIECES.values()])
SHIPPED = Encoder("picker")


def spelled(tokens):
    return [list(PIECES)[token - len(PADDING)] if token >= len(PADDING) else token for token in tokens]


def test_a_word_is_split_into_its_cheapest_pieces():
    assert spelled(SMALL.encode("rebased the 测试")) == ["▁rebase", "d", "▁the", "▁", "测试"]


def test_a_character_that_the_vocabulary_lacks_is_spelled_in_bytes():
    assert spelled(SMALL.encode("theé")) == ["▁the", FIRST_BYTE + 0xC3, FIRST_BYTE + 0xA9]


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


def test_a_passage_scores_the_same_alone_and_among_others():
    passages = [Passage([START, *range(500, 500 + length)], [(0, 1), (1, length + 1)]) for length in range(1, 9)]
    alone = [pytest.approx(row, abs=1e-5) for passage in passages for row in SHIPPED.run([passage])]
    assert SHIPPED.run(passages) == alone


@pytest.mark.parametrize("name", ["vocabulary.json", "embeddings.npy", "picker.onnx", "picker.bin"])
def test_a_damaged_file_is_a_failure_with_a_remedy(name, tmp_path, capfd):
    shutil.copytree(encoder.WEIGHTS, tmp_path / "weights", ignore=shutil.ignore_patterns("judge.*"))
    (tmp_path / "weights" / name).write_text("cut short")
    damaged = Encoder("picker", tmp_path / "weights")
    with pytest.raises(ModelFailed, match="install OpenMem again"):
        damaged.run([Passage(damaged.tokenizer.encode("hello"), [(0, 1)])])
    assert capfd.readouterr() == ("", "")


def test_no_library_is_loaded_until_there_is_something_to_score():
    program = (
        "import sys; from openmem.inference import encoder, judge, picker;"
        "print(encoder.is_available(), picker.Picker().score([]), judge.Judge().compare([]),"
        "{'numpy', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True [] [] set()\n"


def test_a_model_is_held_in_memory_once(monkeypatch):
    loads = []
    monkeypatch.setattr(encoder, "_sessions", {})
    monkeypatch.setattr(encoder, "_load_session", lambda _, is_bulk: loads.append(is_bulk) or is_bulk)
    served = [encoder._session(encoder.WEIGHTS, is_bulk) for is_bulk in (False, False, True, False, True)]
    assert (loads, served) == ([False, True], [False, False, True, True, True])
