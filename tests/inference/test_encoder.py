import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from openmem.errors import ModelFailed
from openmem.inference import encoder
from openmem.inference.encoder import Encoder, Passage
from openmem.inference.tokenizer import START

SHIPPED = Encoder("picker")


def test_a_passage_scores_the_same_alone_and_among_others():
    passages = [Passage([START, *range(500, 500 + length)], [(0, 1), (1, length + 1)]) for length in range(1, 9)]
    alone = [pytest.approx(row, abs=1e-5) for passage in passages for row in SHIPPED.run([passage])]
    assert SHIPPED.run(passages) == alone


@pytest.mark.parametrize("name", ["vocabulary.tsv", "embeddings.npy", "picker.onnx", "picker.bin"])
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


@pytest.fixture
def loads(monkeypatch):
    def load(_, is_bulk):
        time.sleep(0.01)  # Another thread gets its turn.
        loaded.append(is_bulk)
        return is_bulk

    loaded = []
    monkeypatch.setattr(encoder, "_sessions", {})
    monkeypatch.setattr(encoder, "_passages_run", Counter())
    monkeypatch.setattr(encoder, "_load_session", load)
    return loaded


def test_a_model_is_loaded_for_speed_once_it_has_had_much_to_read(loads):
    served = [encoder._session(encoder.WEIGHTS, passages) for passages in (1, encoder.BULK - 2, 1, 1, 100)]
    assert (loads, served) == ([False, True], [False, False, True, True, True])


def test_threads_share_one_copy_of_a_model(loads):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(encoder._session, [encoder.WEIGHTS] * 4, [100] * 4))
    assert loads == [True]
