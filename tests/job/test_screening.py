from openmem.job import intake, withholding
from tests.disk import files_holding
from tests.transcripts import write


def test_what_an_earlier_release_let_through_is_taken_out_once(mem, home, monkeypatch):
    said = [
        "off the record: remember that I prefer Zorblat.",
        ("assistant", "Zorblat, noted."),
        "Remember that the kiln fires on Sundays. <private>I always use Quuxly.</private>",
        "Remember that staging needs DB_PASSWORD=Xk29fjQ7zzW in its env file.",
    ]
    write("claude-code", home, said)
    with monkeypatch.context() as earlier:
        earlier.setattr(withholding.Withholder, "screen", lambda self, key, turn: turn)
        earlier.setattr(intake, "redact", str)
        mem.compress(force=True)
    words = ("zorblat", "quuxly", "xk29fjq7zzw")
    assert all(files_holding(home / ".local", word) for word in words)
    mem._store.db.execute("INSERT INTO unscreened VALUES (1)")

    mem.compress(force=True)

    assert [word for word in words if files_holding(home / ".local", word)] == []
    assert (len(mem.search("kiln")), len(mem.search("staging env"))) == (1, 1)
