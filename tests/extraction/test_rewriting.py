import pytest

from openmem.extraction.rewriting import Rewriter


def rewritten(note, answer, context=""):
    return Rewriter("small", lambda *_: {"memory": answer}).rewrite(note, context)


@pytest.mark.parametrize(
    ("note", "answer", "context"),
    [
        ("no, use uv its faster", "Use uv, because it is faster.", ""),
        ("it only has 2 cores", "The importer only has 2 cores.", "the importer is slow"),
        ("ok so i think we shoud keep the migartions reversible", "We should keep the migrations reversible.", ""),
        ("接口文档以后都用中文写", "接口文档以后都用中文写。", ""),
    ],
)
def test_a_faithful_rewrite_is_taken(note, answer, context):
    assert rewritten(note, answer, context) == answer


def test_the_context_is_not_mixed_into_the_note():
    context = "We could append a linker flag for the nightly Fedora build."
    assert rewritten("test it on tern", f"{context} Test it on tern.", context) == "test it on tern"


@pytest.mark.parametrize(
    ("note", "answer"),
    [
        ("never deploy on fridays", "Deploy on Fridays."),
        ("the broker is on port 6000", "The broker is on port 6001."),
        ("the broker is on port 6000", "The broker is on a port."),
        ("i prefer tea over coffee", "The user prefers coffee over tea."),
        ("we use postgres", "We use Postgres on Heroku."),
        ("we use postgres", "Sure! Tell me more about your database."),
        ("receipts are kept in the vault", "The vault is kept in the vault."),
        ("we use postgres", ""),
        ("always squash the commits on a branch", "Squash the commits on a branch."),
        ("we should squash the commits on a branch", "We must squash the commits on a branch."),
        ("keep the fixtures in one folder", "Maintain the fixtures in one folder."),
        ("run the linter, the formatter, the spellchecker and the tests", "Run the linter, formatter and tests."),
        ("the cache of the parser is safe between threads", "The cache of the parser is unsafe between threads."),
    ],
)
def test_otherwise_the_owners_words_stand(note, answer):
    assert rewritten(note, answer) == note


def test_only_a_short_note_with_a_pronoun_is_given_its_context():
    asked = []
    rewriter = Rewriter("small", lambda _, question, __: asked.append(question) or {"memory": ""})
    for note in (
        "it has 2 cores",
        "tern has 2 cores",
        "give each test a fresh database so that suites run in parallel",
    ):
        rewriter.rewrite(note, "the importer")
    assert ["importer" in question for question in asked] == [True, False, False]
