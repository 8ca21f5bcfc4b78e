import pytest


@pytest.mark.parametrize(
    "words",
    [["set", "bootstrap_limit", 5], ["bootstrap-limit", 5], ["bootstrap_limit=5"], ["OPENMEM_BOOTSTRAP_LIMIT", 5]],
)
def test_a_setting_is_saved_however_it_is_typed(run, words):
    run("config", *words)

    assert run("config", "bootstrap_limit").out == run("config", "get", "bootstrap_limit").out == "5\n"


def test_each_setting_says_where_it_comes_from(run, settings, home):
    run("config", "set", "owners", "telegram:1", "discord:2")

    shown = {record.pop("name"): tuple(record.values()) for record in run("config", "--json", "--db", "a.db").records}

    assert shown["owners"] == (["telegram:1", "discord:2"], str(settings.config))
    assert shown["extractor"] == ("heuristic", "OPENMEM_EXTRACTOR")
    assert shown["db"] == (str(home / "a.db"), "flag")
    assert shown["nudge"] == (True, "default")


def test_it_says_when_a_variable_overrules_what_was_saved(run):
    assert "OPENMEM_EXTRACTOR comes first" in run("config", "set", "extractor", "ollama").err


def test_settings_that_do_not_load_can_be_mended_one_by_one(run, settings):
    settings.config.parent.mkdir(parents=True)
    settings.config.write_text("# Mine\nbootstrap_limit = 'many'\nnuge = true\n")

    run("config", "unset", "nuge")

    assert run("config", "set", "bootstrap_limit", 5).status == 0
    assert settings.config.read_text() == "# Mine\nbootstrap_limit = 5\n"
