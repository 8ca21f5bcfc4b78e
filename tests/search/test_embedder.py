import socket
import subprocess
import sys

import pytest

from openmem.errors import ModelFailed, OpenMemError
from openmem.inference.embedder import download_embedder, has_runtime, load_embedder, model_folder
from openmem.scope import Filter

needs_runtime = pytest.mark.skipif(not has_runtime(), reason="onnxruntime has no wheel here")


def test_there_is_no_embedder_until_setup_has_fetched_one(settings):
    assert load_embedder(settings) is None
    model_folder(settings).mkdir(parents=True)
    assert load_embedder(settings._replace(embedder="off")) is None


@needs_runtime
def test_a_damaged_model_names_its_remedy_and_search_goes_on_with_words(finder, settings, keep):
    model_folder(settings).mkdir()
    finder.embed(memory := keep("The wiki is read-only."))
    assert finder.search("wiki", Filter(), 5) == [memory]
    with pytest.raises(ModelFailed, match="setup --only embedder"):
        finder.fill(None, print)


@needs_runtime
def test_a_download_that_is_not_the_expected_file_is_refused(settings, home, monkeypatch):
    (home / "other").write_text("something else")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: str(home / "other"))
    with pytest.raises(OpenMemError, match="not the file"):
        download_embedder(settings)
    assert load_embedder(settings) is None


@needs_runtime
@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_the_download_goes_through_a_socks_proxy(home, scheme):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.settimeout(30)
        address = f"127.0.0.1:{proxy.getsockname()[1]}"
        env = {"HOME": str(home), "ALL_PROXY": f"{scheme}://{address}", "HF_ENDPOINT": f"http://{address}"}
        command = [sys.executable, "-m", "openmem", "setup", "--only", "embedder", "--yes"]
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as setup:
            try:
                with proxy.accept()[0] as client:
                    assert client.recv(1) == b"\x05"
            finally:
                setup.kill()
