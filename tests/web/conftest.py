import html
import re

import pytest
from werkzeug.test import Client

from openmem.api import OpenMem
from openmem.web.app import create_app
from openmem.web.guard import Guard
from openmem.web.state import Site
from tests.web.sample import fill


def words_of(text):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())


class Page:
    """The guarded application, asked as its own forms and links would ask it."""

    ORIGIN, TOKEN = "http://127.0.0.1:7000", "0123456789abcdef"

    def __init__(self, memory):
        self.client = Client(Guard(create_app(Site(memory)), 7000, self.TOKEN))

    def get(self, path, **arguments):
        return self.client.get(
            f"/{self.TOKEN}{path}", base_url=self.ORIGIN, query_string=arguments or None, buffered=True
        )

    def post(self, path, follow=True, **form):
        details = {"base_url": self.ORIGIN, "headers": {"Origin": self.ORIGIN}, "follow_redirects": follow}
        return self.client.post(f"/{self.TOKEN}{path}", data=form, **details)

    def listed(self, path="/", **arguments):
        response = self.get(path, **arguments)
        assert response.status_code == 200
        return [int(found) for found in re.findall(r'aria-label="Select memory (\d+)"', response.text)]

    def words(self, path, **arguments):
        return words_of(self.get(path, **arguments).text)

    def confirm(self, question):
        """Press Delete on the page that asks."""
        fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', question.text)
        return self.post("/delete/confirmed", **{name: html.unescape(value) for name, value in fields})

    def save(self, memory_id, shown=None, **typed):
        """Send the form of a memory's page, as it was `shown`, with some fields changed."""
        fields = re.findall(r'name="shown-(\w+)" value="([^"]*)"', shown or self.get(f"/memories/{memory_id}").text)
        form = {prefix + name: html.unescape(value) for name, value in fields for prefix in ("", "shown-")}
        return self.post(f"/memories/{memory_id}", **form | typed)


@pytest.fixture
def memory(home, monkeypatch):
    monkeypatch.setenv("OPENMEM_EMBEDDER", "off")
    monkeypatch.setenv("PATH", str(home))  # Health must find no real scheduler or host.
    with OpenMem() as memory:
        memory._store.db.execute("PRAGMA synchronous = OFF")
        yield memory


@pytest.fixture
def ids(memory):
    return fill(memory)


@pytest.fixture
def page(memory):
    return Page(memory)
