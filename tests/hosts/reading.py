"""Reading transcripts the way the job does, for the readers' tests."""

import pytest

from openmem.hosts.base import End, Header, Rewind
from openmem.hosts.registry import READERS, find_sources
from openmem.models import Turn
from tests.transcripts import BUILDERS


def hosts_but(*names):
    return pytest.mark.parametrize("host", [host for host in BUILDERS if host not in names])


every_host = hosts_but()
coding_hosts = hosts_but("openclaw", "openclaw-sqlite")


class Reading:
    def __init__(self, events):
        self.events = list(events)
        self.turns = [event for event in self.events if isinstance(event, Turn)]
        self.header = next((event for event in reversed(self.events) if isinstance(event, Header)), None)
        self.abandoned = {name for event in self.events if isinstance(event, Rewind) for name in event.event_ids}
        self.end = self.events[-1]
        assert isinstance(self.end, End)
        assert isinstance(self.events[0], Header) or not self.turns

    @property
    def texts(self):
        return [turn.text for turn in self.turns]

    @property
    def live(self):
        return [turn.text for turn in self.turns if turn.event_id not in self.abandoned]


def source_of(chat, settings):
    found = find_sources(settings)
    (source,) = (source for source in found if source.path == str(chat.path) and source.part in ("", chat.session))
    return source


def read(chat, settings, after=None):
    source = source_of(chat, settings)
    return Reading(READERS[source.host].read(source, after and after.end.cursor, settings))


def reduction(chat, settings, note="Archived by OpenMem."):
    source = source_of(chat, settings)
    return READERS[source.host].reduction(source, note)
