// Shortcuts, and keeping one's ticks and place. Every form also works without this file.

// Browsers write this storage to disk, so it holds ids, addresses and positions, never a memory's words.
const stored = (name) => JSON.parse(sessionStorage.getItem(document.body.dataset.root + name));
const store = (name, value) => sessionStorage.setItem(document.body.dataset.root + name, JSON.stringify(value));

if (document.querySelector("[data-used-ticks]")) store("ticks", []);

const bulk = document.querySelector("[data-bulk]");

if (bulk) {
  const boxes = [...bulk.querySelectorAll(".row input")];
  const shown = new Set(boxes.map((box) => box.value));
  const [all, every, tally, clear] = ["all", "every", "tally", "clear"].map((name) => bulk.querySelector(`[data-${name}]`));
  const unseen = bulk.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name: "ids" }));
  const idsOf = (box) => (box === all ? [...shown] : box.value.split(","));

  const showTicks = (ticks = new Set(stored("ticks"))) => {
    store("ticks", [...ticks]);
    for (const box of [...boxes, all, every].filter(Boolean)) box.checked = idsOf(box).every((id) => ticks.has(id));
    all.indeterminate = !all.checked && boxes.some((box) => box.checked);
    const elsewhere = [...ticks].filter((id) => !shown.has(id));
    unseen.value = elsewhere.join(",");
    unseen.disabled = !elsewhere.length;
    const hidden = elsewhere.length ? `, ${elsewhere.length.toLocaleString("en")} not shown` : "";
    tally.textContent = ticks.size ? `${ticks.size.toLocaleString("en")} selected${hidden}` : tally.dataset.tally;
    clear.hidden = bulk.querySelector("fieldset").disabled = !ticks.size;
  };
  bulk.addEventListener("change", ({ target }) => {
    if (target.type !== "checkbox") return;
    const ticks = new Set(stored("ticks"));
    idsOf(target).forEach((id) => (target.checked ? ticks.add(id) : ticks.delete(id)));
    showTicks(ticks);
  });
  clear.addEventListener("click", () => showTicks(new Set()));
  addEventListener("pageshow", () => showTicks());
}

// Coming back to a list by way of a change, or of a link marked so, finds it scrolled as it was left.
const place = location.pathname + [...new URLSearchParams(location.search)].filter(([, value]) => value).join();
if (stored("returning") && stored(place) && !location.hash) scrollTo(0, stored(place));
store("returning", false);
addEventListener("pagehide", () => store(place, scrollY));
addEventListener("submit", ({ target }) => store("returning", target.matches("[data-returns]")));
addEventListener("click", ({ target }) => target.closest("a[data-returns]") && store("returning", true));

// What was typed is not dropped without a question.
const guarded = document.querySelector("[data-guarded]");
let isUnsaved = false;
guarded?.addEventListener("input", () => (isUnsaved = true));
guarded?.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

// A filter chosen by pointer applies at once. Arrow keys change a list on every press, so they wait for Search.
let byPointer = false;
addEventListener("pointerdown", () => (byPointer = true));
addEventListener("change", ({ target }) => {
  if (byPointer && target.matches(".filters select")) target.form.requestSubmit();
});

const currentRow = () => document.activeElement.closest(".row");

function move(step) {
  const rows = [...document.querySelectorAll(".row")];
  const next = currentRow() ? rows[rows.indexOf(currentRow()) + step] : rows.find((row) => row.getBoundingClientRect().top > 50);
  next?.querySelector("a").focus();
}

const shortcuts = {
  "/": () => {
    const search = document.querySelector("[type=search]");
    if (!search) return document.querySelector(".top a").click();
    search.focus();
    search.select();
  },
  j: () => move(1),
  k: () => move(-1),
  x: () => currentRow()?.querySelector("input")?.click(),
  a: () => bulk?.querySelector("fieldset button").focus(),
};

addEventListener("keydown", (event) => {
  const { target, key } = event;
  const keyed = [...document.querySelectorAll("[data-key]")].find((control) => control.dataset.key === key);
  byPointer = false;
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key === "Enter" && target.matches("textarea")) target.form.requestSubmit();
  } else if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "Escape" && !event.isComposing) {
      event.preventDefault(); // It would empty a search field.
      target.blur();
    }
  } else if (keyed) {
    event.preventDefault();
    if (!event.repeat) keyed.click();
  } else if (Object.hasOwn(shortcuts, key)) {
    event.preventDefault();
    shortcuts[key]();
  }
});
