"""`openmem ui` in headless Chromium. Screenshots of every view are left in .e2e/page/."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from openmem.api import OpenMem
from openmem.web.server import open_browser
from tests.disk import files_holding
from tests.web.sample import API, SHOP, converse, doubt, fill, put, suggest

pytestmark = pytest.mark.e2e

SCREENSHOTS = Path(__file__).parents[2] / ".e2e" / "page"
VIEWS = {
    "memories": "",
    "memory": "memories/12",
    "add": "add",
    "review": "review",
    "suggestion": "review?only=suggestion",
    "delete": "delete?session=8",
    "conversations": "sessions?q=staging",
    "projects": "projects",
    "project": f"project?project={API}",
    "activity": "activity",
    "sessions": "sessions",
    "session": "sessions/8",
    "context": f"context?project={API}",
    "health": "health",
}
# The lowest WCAG contrast between any enabled text and the background behind it.
LOWEST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, place) => sum + part * [0.2126, 0.7152, 0.0722][place], 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  const texts = [...document.querySelectorAll("body *:not(option, :disabled)")].filter((node) => node.innerText);
  const ratios = texts.map((node) => light(getComputedStyle(node).color) / light(behind(node)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "These tests need `chromium` on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def memory(monkeypatch):
    monkeypatch.setenv("OPENMEM_EMBEDDER", "off")
    with OpenMem() as memory:
        yield memory


@pytest.fixture
def ids(memory):
    ids = fill(memory)
    ids.suggested = suggest(memory, "product photos stay under 200 kB", 4).id
    ids.doubted = doubt(memory, memory.get(3).memory, "we're moving to Porto in the spring").id
    return ids


@pytest.fixture
def address(ids, home):
    command = [sys.executable, "-m", "openmem", "ui", "--no-browser"]
    with subprocess.Popen(command, env=os.environ | {"PATH": str(home)}, stdout=subprocess.PIPE, text=True) as ui:
        yield ui.stdout.readline().split()[-1]
        ui.terminate()


@pytest.fixture
def page(browser, address):
    """The open page. Whatever a test does, there is no script error, blocked resource, outside request or leak."""
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        page, complaints, requests = context.new_page(), [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.append((request.url, request.headers.get("referer", ""))))
        page.goto(address)
        yield page
        assert complaints == []
        assert [url for url, _ in requests if not url.startswith((address, "file:"))] == []
        assert {referer for _, referer in requests} == {"", address.rsplit("/", 2)[0] + "/"}
        assert context.cookies() == []


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 1200), ("light", 390), ("dark", 360)])
def test_every_view_fits_and_is_legible(page, address, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    for name, path in VIEWS.items():
        assert page.goto(address + path).ok
        page.screenshot(path=SCREENSHOTS / f"{name}-{scheme}-{width}.png")

        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5, name
    red = int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])
    assert (red < 128) == (scheme == "dark")


def test_every_control_is_reached_by_tab_and_shows_its_focus(page, address):
    controls = ":is(a, summary, button, select, textarea, input):visible:not(:disabled)"
    for path in VIEWS.values():
        page.goto(address + path)
        page.locator(".skip").focus()
        for control in page.locator(controls).all()[1:]:
            page.keyboard.press("Tab")

            assert (
                control.evaluate("node => node === document.activeElement && getComputedStyle(node).outlineStyle")
                == "solid"
            )


def test_searching_editing_pinning_and_deleting_need_only_the_keyboard(page, memory, ids, home):
    page.keyboard.type("/walnuts")
    press(page, "Enter")
    page.keyboard.type("j")
    press(page, "Enter")
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.name") == "content":
            break
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Allergic to walnuts/jackfruit.")
    press(page, "Control+Enter")
    assert memory.get(ids.pinned).memory.content == "Allergic to walnuts/jackfruit."

    press(page, "/")
    page.keyboard.type("jjjkxjxa")
    press(page, "Enter")
    expect(page.get_by_role("status")).to_have_text("Pinned 2 memories.")

    page.keyboard.type("jxa")
    for _ in range(4):
        page.keyboard.press("Tab")
    press(page, "Enter")
    expect(page.get_by_role("link", name="Cancel")).to_be_focused()
    page.keyboard.press("Tab")
    press(page, "Enter")
    expect(page.get_by_role("status")).to_contain_text("Deleted 1 memory and words of 1 turn.")
    assert files_holding(home, "jackfruit") == []


def test_enter_on_a_tick_box_changes_nothing(page, memory):
    before = memory.list(100)
    page.get_by_label("Select memory 12").check()

    page.keyboard.press("Enter")
    page.wait_for_timeout(500)  # Time for a form to be sent, if one were.

    assert memory.list(100) == before


def test_a_selection_can_span_pages_and_a_cancelled_delete_keeps_it_all(page, memory, address):
    for number in range(60):
        put(memory, f"The kiln has shelf {number}")
    page.goto(f"{address}?q=kiln")

    page.get_by_label("Select all shown").check()
    expect(page.get_by_text("50 selected")).to_be_visible()
    page.get_by_label("on every page").check()
    page.locator(".row input").first.uncheck()
    expect(page.get_by_text("59 selected, 10 not shown")).to_be_visible()
    page.get_by_label("on every page").check()
    click(page, "Delete…")
    expect(page.get_by_role("heading", level=1)).to_have_text("Delete 60 memories for good?")
    click(page, "Cancel", "link")
    page.get_by_label("Reach to move to").select_option(label="storefront")
    click(page, "Move")

    assert [found.project for found in memory.matching("kiln")] == [SHOP] * 60
    expect(page.get_by_role("searchbox")).to_have_value("kiln")


def test_a_replaced_memory_is_revived_from_its_day_and_traced_to_its_turn(page, address, memory, ids):
    click(page, "Activity", "link")
    page.get_by_label(f"Select memory {ids.old}", exact=True).first.check()
    click(page, "Revive")
    assert memory.get(ids.old).memory.is_live

    page.goto(f"{address}memories/{ids.old}")
    page.locator(".source a").click()

    expect(page.locator(":target")).to_contain_text("staging Postgres is on 5432")


def test_markup_in_a_memory_is_shown_as_it_was_written(page, memory, address):
    text = '</textarea><img src=x onerror=alert(1)> & "quotes"\nsecond line ' + "w" * 900
    (stored,) = converse(memory, 0.5, "codex", SHOP, text, [{"content": text, "quote": text}])

    for path in (*VIEWS.values(), "sessions/11", f"context?project={SHOP}", f"memories/{stored.id}"):
        page.goto(address + path)
        assert page.locator("main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 1200

    expect(page.get_by_label("What is remembered")).to_have_value(text)
    click(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Nothing was changed.")


def test_ticks_outlast_cancel_back_search_and_paging_until_they_are_used(page, memory, ids, address):
    for number in range(60):
        put(memory, f"The kiln has shelf {number}", days_ago=100)
    page.reload()
    page.get_by_label(f"Select memory {ids.new}", exact=True).check()

    click(page, "Delete…")
    page.reload()
    click(page, "Cancel", "link")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Delete 1 memory")
    page.go_back()
    expect(page.get_by_label(f"Select memory {ids.new}", exact=True)).to_be_checked()
    click(page, "Next →", "link")
    page.get_by_role("searchbox").fill("uv pip")
    press(page, "Enter")
    page.get_by_label(f"Select memory {ids.plain}", exact=True).check()
    expect(page.get_by_text("2 selected, 1 not shown")).to_be_visible()
    click(page, "Pin")

    assert {one.id for one in memory.list(3)} == {ids.new, ids.plain, ids.pinned}
    assert page.locator(".row :checked").count() == 0


def test_acting_on_a_row_keeps_the_search_and_the_place(page, memory, address):
    made = [put(memory, f"The kiln has shelf {number}").id for number in range(40)]
    page.goto(f"{address}?q=kiln&category=fact&order=recent")
    page.get_by_label(f"Select memory {made[15]}", exact=True).check()
    place = page.evaluate("scrollY")

    assert place > 500
    start = (page.url, place)

    click(page, "Pin")
    expect(page.get_by_role("status")).to_be_in_viewport()
    assert (page.url, page.evaluate("scrollY")) == start

    click(page, "The kiln has shelf 15", "link")
    click(page, "Unpin")
    click(page, "← Back", "link")
    assert (page.url, page.evaluate("scrollY")) == start

    click(page, "The kiln has shelf 15", "link")
    click(page, "Delete…", "link")
    with page.expect_navigation():
        page.get_by_role("button", name="Delete").dblclick()
    expect(page.get_by_role("status")).to_have_text("Deleted 1 memory.")
    assert (page.url, page.evaluate("scrollY")) == start


def test_an_edit_is_kept_by_pin_and_not_dropped_by_leaving(page, memory, ids, address):
    page.goto(f"{address}memories/{ids.plain}")
    page.get_by_label("What is remembered").click()
    page.get_by_label("What is remembered").fill("Uses uv.")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))

    page.get_by_role("link", name="Delete…").click(no_wait_after=True)
    click(page, "Pin")

    assert (asked, memory.get(ids.plain).memory[2:5]) == (["beforeunload"], ("Uses uv.", "preference", 1))


def test_on_a_phone_ticking_moves_nothing_and_the_targets_are_large(page):
    page.set_viewport_size({"width": 390, "height": 844})
    box = page.locator(".tick").nth(1).bounding_box()

    for ticked in (1, 0):
        page.mouse.click(box["x"] + 4, box["y"] + 4)

        assert (page.locator(".row :checked").count(), page.locator(".tick").nth(1).bounding_box()) == (ticked, box)
    sizes = [target.bounding_box() for target in page.locator(".tick, .actions button:visible").all()]
    assert min(min(size["width"], size["height"]) for size in sizes) >= 40


def test_the_queue_is_worked_through_with_one_key_each(page, memory, ids):
    click(page, "Review 3", "link")

    for key in "nruk":  # The later words win; an agent's memory is rejected, then kept after all.
        press(page, key)
    page.keyboard.press("e")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Keep photos under 200 kB.")
    page.keyboard.press("Escape")
    press(page, "2")

    expect(page.get_by_text("Nothing waits for you.")).to_be_visible()
    assert [memory.get(one).memory.is_live for one in (ids.doubted, ids.by_agent)] == [False, True]
    assert "Keep photos under 200 kB." in memory.context("global")


def test_the_forms_work_without_javascript(browser, address, memory, ids):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address)
        page.get_by_label(f"Select memory {ids.new}").check()
        click(page, "Pin")

    assert memory.get(ids.new).memory.importance == 1


def test_the_launcher_file_leads_the_browser_to_the_page(page, address, home, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    open_browser(f"{address}activity", home)

    page.goto((home / "openmem.html").as_uri(), wait_until="commit")

    expect(page.get_by_role("heading", name="Activity")).to_be_visible()
