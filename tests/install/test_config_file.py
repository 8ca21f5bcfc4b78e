import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from openmem.install.config_file import ConfigFile

texts = st.text("a/*\"'\\,:{}[] \né\u2028", max_size=6)
values = st.recursive(
    st.none() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
)


def opened(home, text, syntax):
    (home / "config").write_bytes(text.encode())
    return ConfigFile(home / "config", syntax)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(texts, values), st.lists(values, max_size=2), values, st.sampled_from([None, 2, "\t"]))
def test_an_edit_means_what_was_asked_and_dropping_it_restores_the_bytes(home, others, items, value, indent):
    text = json.dumps({"list": items} | others, indent=indent, ensure_ascii=False)
    config = opened(home, text, "json")
    config.put(("list", len(items)), value)
    config.put(("ours", "inner"), value)
    assert json.loads(config.text) == others | {"list": [*items, value], "ours": {"inner": value}}
    config.drop(("list", len(items)))
    config.drop(("ours",))
    assert config.text == text


@pytest.mark.parametrize(
    ("syntax", "text"),
    [
        ("json", '\ufeff{"a":1}'),
        ("jsonc", '{\n  "url": "http://x" // a, } comment\n}\n'),
        ("jsonc", "{ /* only a comment */ }"),
        ("jsonc", "{ // only a comment\n}"),
        ("jsonc", '{"a": 1 // comment\r\n}'),
        ("json5", "{a: 'it\\'s', b: [1, 2,], /* c */\n}"),
        ("json5", "{a: NaN, 'b': .5, // c\n}"),
        ("toml", ""),
        ("toml", "a = 1"),
        ("toml", "a = 1\r\n\r\n# end\r\n"),
        ("toml", '[servers.openmem2]\nx = """\n[text]\n"""\n'),
    ],
)
def test_comments_and_odd_layouts_survive(home, syntax, text):
    config = opened(home, text, syntax)
    keys = ("servers", "openmem")
    for value in ({"args": ["x"], "env": {"A": "1"}}, {"args": ['"y"\\'], "env": {"B": "2"}}):
        config.put(keys, value)
        config.check()
        config.save()
        config = ConfigFile(config.path, syntax)
        assert config.get(keys) == value
    config.drop(keys if syntax == "toml" else keys[:1])
    config.check()
    assert config.text.rstrip("\n") == text.rstrip("\n")


@pytest.mark.parametrize("text", ["", "\ufeff", "// Mine.", "/* Mine. */\r\n"])
def test_a_file_with_no_value_is_an_empty_object(home, text):
    config = opened(home, text, "jsonc")
    config.put(("ours",), 1)
    config.check()
    assert config.text.startswith(text)


@pytest.mark.parametrize(
    "text",
    [
        '{"ours": 1, "b": 2}',
        '{"a": 1, // c\n "ours": 1, "b": 2}',
        '{"b": 2, // c\n "ours": 1}',
        '{"ours": 1 /* c */, "b": 2}',
    ],
)
def test_a_member_can_be_dropped_from_any_position(home, text):
    config = opened(home, text, "jsonc")
    config.drop(("ours",))
    config.check()
    assert "ours" not in config.text
    assert config.text.count(" c") == text.count(" c")
