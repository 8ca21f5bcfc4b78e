import pytest

from openmem.transfer.markdown import read_blocks


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("* One\n+ Two\n1. Three\n2) Four\n• Five", ["One", "Two", "Three", "Four", "Five"]),
        ("- Wrapped over\n  two lines\n- [x] Done <!-- note -->", ["Wrapped over two lines", "Done"]),
        ("- **Editors:**\n  - vim\n  - helix", ["Editors: vim", "Editors: helix"]),
        ("- The API is in Go.\n\t- It uses chi.", ["The API is in Go.", "It uses chi."]),
        ("```\n- code\n```\n> - quoted\n\n<!--\n- hidden\n-->\n\nProse\n\n    - Indented", ["Indented"]),
        ("- Comments open with `<!--` in HTML", ["Comments open with `<!--` in HTML"]),
    ],
)
def test_list_items_are_read_as_people_write_them(text, items):
    assert [block.text for block in read_blocks(text) if block.is_item] == items


def test_a_tables_row_carries_its_column_names():
    (row,) = read_blocks("| Host | Port |\n|---|---|\n| db | 5432 |")
    assert (row.text, row.line) == ("Host: db; Port: 5432", 3)
