// The Rules page. The table keeps no draft: each edit sends it, and gets it back within the whole rulebook.

import { dialog } from "../shared/dialogs.js";
import { follow } from "../shared/live.js";
import { update } from "../shared/morph.js";
import { ask, explain, ROOT } from "../shared/net.js";
import { fault, preview } from "../shared/previews.js";
import { tell } from "../shared/toast.js";

const TYPING = 300;
const book = document.getElementById("book");
const { campaign } = document.body.dataset;
const KEPT = `balafre-rules-draft-${campaign}`;
const { draft } = book.elements;
/** The drafts that came before, for stepping back; and the fields typed in since the last was sent. */
const earlier = [];
const typed = new Set();
let queue = Promise.resolve();
let timer, lastTyped;

const controls = () => [...book.querySelectorAll("input[name]:not([type=hidden]), select")];

/** One request at a time, each on the draft that the one before gave. */
function inTurn(work, near) {
  clearTimeout(timer);
  document.documentElement.classList.add("sending");
  const mine = (queue = queue.then(work).catch((error) => complain(explain(error), near)));
  mine.then(() => mine === queue && !typed.size && document.documentElement.classList.remove("sending"));
  return mine;
}

function complain(message, near) {
  document.documentElement.classList.remove("sending");
  const slot = near?.closest(".lines, #house")?.querySelector(":scope > .fault");
  if (slot) slot.textContent = message;
  else tell([message], "fault");
}

/** Sends what was typed, with `more`, and shows the answer. */
async function refresh(more = {}, remember = true) {
  const [all, names, before] = [new FormData(book), [...typed], draft.value];
  const sent = new URLSearchParams({ campaign, draft: before, body: all.get("body"), unfolded: all.get("unfolded"), ...more });
  for (const name of names) {
    sent.append("typed", name);
    all.getAll(name).forEach((value) => sent.append(name, value));
  }
  typed.clear();
  try {
    update(await ask(`${ROOT}/rules/draft`, sent));
  } catch (error) {
    names.forEach((name) => typed.add(name));
    throw error;
  }
  controls().forEach((control) => settle(control, names.includes(control.name) || !Object.keys(more).length));
  // The letters of one word are one step.
  const inOneField = !more.act && names.length === 1 && names[0];
  if (remember && draft.value !== before && !(inOneField && inOneField === lastTyped)) earlier.push(before);
  if (draft.value !== before) lastTyped = inOneField;
  localStorage.setItem(KEPT, JSON.stringify([book.dataset.version, draft.value, book.elements.body.value]));
  if (book.dataset.focus) reveal(book.elements[book.dataset.focus]).select();
}

/** A field takes the table's value, unless the GM is still at it. */
function settle(control, spareFocus) {
  if (typed.has(control.name) || (spareFocus && control === document.activeElement && control.type === "text")) return;
  if (control.type === "checkbox") control.checked = control.defaultChecked;
  else if (control.options) control.value = [...control.options].find((each) => each.defaultSelected)?.value;
  else control.value = control.defaultValue;
}

function reveal(element) {
  for (let fold = element; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "center" });
  return element;
}

/** Leads to the first fault, or else shows what the draft would do. */
async function review(warning) {
  if (!draft.value) return warning || tell([book.dataset.inForce]);
  if (book.querySelector("#draft-bar .faulty")) {
    const find = () => book.querySelector("[aria-invalid]") ?? book.querySelector(".bad");
    const elsewhere = book.querySelector(".tabs .faulty");
    if (!find() && elsewhere) await refresh({ act: elsewhere.dataset.act });
    return find() && reveal(find());
  }
  dialog.innerHTML = await ask(`${ROOT}/rules/review`, new URLSearchParams({ campaign, draft: draft.value }));
  if (warning) dialog.querySelector("header").after(fault(warning));
  dialog.showModal();
  await preview(dialog.querySelector("form"));
}

async function act(button, more = {}) {
  const grid = button.closest(".lines");
  await refresh({ act: button.dataset.act, ...more });
  if (button.dataset.act.startsWith("paste")) {
    grid.querySelector("textarea").value = "";
    grid.querySelector(".pasting").open = false;
    // A shorter table has left the screen by the top.
    grid.scrollIntoView({ block: "nearest" });
  }
  if (button.dataset.act.startsWith("reset")) await review();
}

book.addEventListener("input", ({ target }) => {
  if (!target.name || target.localName === "textarea") return;
  typed.add(target.name);
  document.documentElement.classList.add("sending");
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(() => refresh()), target.type === "text" ? TYPING : 0);
});

book.addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(async () => {
    if (typed.size) await refresh();
    await review();
  });
});

// Enter settles a field. It is the bar's button that asks for the review.
book.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input[name]")) return;
  event.preventDefault();
  inTurn(() => refresh());
});

book.addEventListener("click", (event) => {
  const { target } = event;
  const setting = target.closest("[data-field]")?.dataset.field;
  if (setting) {
    // The address changes first, so that Back returns to the rule.
    location.hash = `at-${setting}`;
    event.preventDefault();
    reveal(book.elements[setting]);
  }
  const button = target.closest("button");
  const pasted = button?.closest(".pasting")?.querySelector("textarea");
  if (button?.dataset.act) inTurn(() => act(button, pasted ? { pasted: pasted.value } : {}), button);
  else if (button?.matches("[data-step-back]")) inTurn(() => refresh({ draft: earlier.pop() ?? "" }, false));
  else if (button?.matches("[data-discard]")) inTurn(() => (typed.clear(), refresh({ draft: "" })));
  const part = target.closest("figure [data-at]")?.dataset.at;
  if (part) reveal(book.querySelector(`.of-locations [data-row="${CSS.escape(part)}"] .is-range input`)).select();
});

/** Down and to the right, as a spreadsheet does. */
function spread(first, lines) {
  const rows = [...first.closest(".lines").querySelectorAll("[data-row]")];
  const cellsOf = (row) => [...row.querySelectorAll(".cells input:not([type=checkbox])")];
  const top = rows.indexOf(first.closest("[data-row]"));
  const left = cellsOf(rows[top]).indexOf(first);
  lines.slice(0, rows.length - top).forEach((line, down) => {
    const texts = line.split("\t");
    cellsOf(rows[top + down]).slice(left, left + texts.length).forEach((cell, right) => {
      cell.value = texts[right];
      cell.dispatchEvent(new Event("input", { bubbles: true }));
    });
  });
}

// Several cells pasted into one are a table if they have names, and otherwise go where they are put.
book.addEventListener("paste", (event) => {
  const { target, clipboardData } = event;
  const pasted = clipboardData.getData("text").replace(/[\r\n]+$/, "");
  if (!target.matches(".line input") || !/[\t\n]/.test(pasted)) return;
  const button = target.closest(".lines").querySelector(".pasting button");
  const isBlock = target.matches(".cells input") && !/\p{L}{2}/u.test(pasted);
  if (isBlock || button) event.preventDefault();
  if (isBlock) spread(target, pasted.split(/\r?\n/));
  else if (button) inTurn(() => act(button, { pasted }), button);
});

book.addEventListener("change", ({ target }) => {
  const [file] = target.files ?? [];
  if (!file) return;
  inTurn(async () => {
    const contents = await file.arrayBuffer();
    // Choosing the same file again, once mended, must count as a change.
    target.value = "";
    const read = await ask(`${ROOT}/rules/read?campaign=${campaign}`, contents);
    await refresh({ draft: read.draft });
    if (read.warning) complain(read.warning, target);
    await review(read.warning);
  }, target);
});

book.addEventListener("focusin", ({ target }) => {
  const row = target.closest(".of-locations [data-row]")?.dataset.row;
  book.querySelectorAll("figure [data-at]").forEach((part) => part.classList.toggle("at-hand", part.dataset.at === row));
});

// The draft outlives a reload, a look at another page and a closed tab, for as long as the rules are the same.
const [version, kept, body] = JSON.parse(localStorage.getItem(KEPT) ?? "[]");
if (kept && version === book.dataset.version) inTurn(() => refresh({ draft: kept, body }));
else localStorage.removeItem(KEPT);

// While the review is open, a change of rules is most likely its own, and the page is about to be loaded again.
const look = follow(
  `${ROOT}/gm/events`,
  () => `${ROOT}/rules/version?campaign=${campaign}`,
  (latest) => latest !== book.dataset.version && !dialog.open && inTurn(() => refresh({}, false)),
);
dialog.addEventListener("close", look);
