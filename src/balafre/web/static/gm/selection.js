// Who is chosen in the cast: by tap, by key, or by name.

const cast = document.getElementById("cast");
const frame = cast.parentElement;
const finder = document.getElementById("find");
const several = document.getElementById("several");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const nameOf = (member) => plain(member.dataset.name);
const pressed = () => members("[aria-pressed=true]").map((member) => member.dataset.who);
const growing = () => several.getAttribute("aria-pressed") === "true";
const afresh = () => frame.classList.contains("afresh");
const visible = () => members().filter((member) => !member.closest("[hidden], details:not([open])"));
let listener = () => {};

export const members = (selector = "") => [...cast.querySelectorAll(`.member${selector}`)];
export let chosen = pressed();

/** `callback(how)` follows each choice. `how` is "tap", "key", or nothing if the screen chose by itself. */
export function onChoose(callback) {
  listener = callback;
}

export function choose(keys, how) {
  chosen = [...new Set(keys)];
  frame.classList.remove("afresh");
  for (const member of members()) {
    const pressed = String(keys.includes(member.dataset.who));
    if (member.getAttribute("aria-pressed") === pressed) continue;
    member.setAttribute("aria-pressed", pressed);
    // It is no longer as the table sent it, and the table may choose otherwise.
    member.closest("[data-checksum]")?.removeAttribute("data-checksum");
  }
  return listener(how);
}

/** Whoever was on show is not a target merely for that: the first tap or search after "Several" starts afresh. */
export function setSeveral(on) {
  several.setAttribute("aria-pressed", on);
  frame.classList.toggle("growing", on);
  frame.classList.toggle("afresh", on && chosen.length === 1);
}

/** Catch up with a fresh cast. Returns whether someone who was chosen has left it. */
export function reconcile() {
  const kept = chosen.filter((key) => pressed().includes(key));
  const lost = kept.length < chosen.length;
  chosen = kept.length ? kept : pressed();
  filter();
  return lost;
}

function pickByKey(member, adding) {
  // Enter must now strike, and not press whatever was last clicked.
  if (document.activeElement.matches("button, summary")) document.activeElement.blur();
  member.scrollIntoView({ block: "nearest" });
  const key = member.dataset.who;
  choose(adding ? [...chosen.filter((each) => each !== key), key] : [key], "key");
}

export function step(by) {
  const shown = visible();
  const index = shown.findIndex((member) => member.dataset.who === chosen.at(-1));
  const next = shown.at((index < 0 ? Math.min(by, 0) : index + by) % shown.length);
  if (next) pickByKey(next, growing());
}

function filter() {
  const wanted = plain(finder.value);
  for (const member of members()) member.parentElement.hidden = !nameOf(member).includes(wanted);
  for (const group of cast.querySelectorAll(".pack, details")) {
    group.hidden = Boolean(wanted) && !group.querySelector("li:not([hidden]) > .member");
    if (wanted && group.matches("details:not([hidden])")) group.open = true;
  }
}

/** The whole name, then a name that begins so, then one that holds it. */
function bestMatch() {
  const [wanted, shown] = [plain(finder.value), visible()];
  return (
    shown.find((member) => nameOf(member) === wanted) ??
    shown.find((member) => nameOf(member).startsWith(wanted)) ??
    shown[0]
  );
}

cast.addEventListener("click", (event) => {
  const { who, keys: group } = event.target.closest(".member, button[data-keys]")?.dataset ?? {};
  const keys = (who ?? group)?.split(",");
  if (!keys) return;
  const adding = growing() || event.shiftKey || event.ctrlKey || event.metaKey;
  if (!adding || afresh()) return choose(keys, event.detail && !adding ? "tap" : "key");
  const others = chosen.filter((key) => !keys.includes(key));
  choose(others.length && keys.every((key) => chosen.includes(key)) ? others : [...others, ...keys], "key");
});

several.addEventListener("click", () => {
  setSeveral(!growing());
  if (!growing()) choose(chosen.slice(0, 1));
});

finder.addEventListener("input", filter);
finder.addEventListener("keydown", (event) => {
  const found = event.key === "Enter" && finder.value && bestMatch();
  if (!found) return;
  event.stopPropagation();
  finder.value = "";
  finder.blur();
  filter();
  pickByKey(found, growing() && !afresh());
});
