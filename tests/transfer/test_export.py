from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from openmem.transfer.export import escaped, unescaped

MARKS = [*"\\`*_[]<>&!#~\n\t ", "a", "&lt;", "<!--", "-->", "](x)", "<script>", "\xa0"]
TEXTS = [
    "Hide notes in <!-- comments --> and never in <script>alert(1)</script>",
    "Run `make *_test`,\n  then see ![it](https://example.com/x.png) & C:\\_drafts\\",
]


@given(st.lists(st.sampled_from(MARKS)).map(lambda marks: f"a{''.join(marks)}a"))
def test_escaped_text_is_shown_as_it_is_and_reads_back(text):
    (shown,) = MarkdownIt("gfm-like", {"linkify": False}).parseInline(escaped(text))[0].children
    assert (shown.type, shown.content, unescaped(escaped(text))) == ("text", text, text)


def test_the_markdown_export_comes_back_with_its_text_and_reach(machine, write):
    ann, bob = machine(), machine()
    ann.new(TEXTS[0], project="<b>my_*shop*"), ann.new(TEXTS[1], importance=0.2)
    memory = ann.new("The dentist is on Friday", reach="life", expires="2099-01-01")
    with ann._writer.changing():
        ann._writer.amend(memory, folder="app/[id], old")
    export = "\n".join(ann.export("md"))

    bob.import_memories(write("export.md", export))

    assert "<script>" not in export
    fields = ("content", "project", "reach", "importance", "expires_at", "folder")
    facts = [{tuple(getattr(memory, name) for name in fields) for memory in each.matching()} for each in (ann, bob)]
    assert facts[0] == facts[1]


def test_the_json_export_carries_a_doubt_without_its_turn(machine, write):
    ann, bob = machine(), machine()
    memory = ann.new("I take sertraline", reach="life", expires="2099-01-01")
    with ann._writer.changing():
        memory = ann._writer.amend(memory, doubt="I stopped", doubted_at=5, doubt_turn=9, reviewed_at=7, folder="web")

    bob.import_memories(write("export.json", "\n".join(ann.export())))

    assert bob.matching() == [memory._replace(doubt_turn=None)]


def test_a_doubt_that_names_another_memorys_number_stays_behind(mem):
    with mem._writer.changing():
        mem._writer.amend(mem.add("The linter is flake8").memory, doubt="An agent says that this has changed; see #7")
    assert "#7" not in "".join(mem.export())
