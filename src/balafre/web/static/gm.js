// The GM's screen: who is chosen, and keeping everything else fresh.

import * as blow from "./blow.js";
import { dialog } from "./dialogs.js";
import { afterSending } from "./forms.js";
import { follow } from "./live.js";
import { update } from "./morph.js";
import { ask, explain } from "./net.js";
import { fault, preview } from "./previews.js";
import { listen } from "./shortcuts.js";

const byId = (id) => document.getElementById(id);
const members = (selector = "") => [...document.querySelectorAll(`.member${selector}`)];
const pressed = () => members("[aria-pressed=true]").map((member) => member.dataset.who);
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const [finder, several] = [byId("find"), byId("several")];
let chosen = pressed();
let logLength = 0;

const query = () => new URLSearchParams(chosen.map((key) => ["who", key]));
const refresh = follow("/gm/events", () => `/gm/view?${query()}&log=${logLength}`, show);

function show(html) {
  const known = byId("clock").dataset.seen;
  const unplaced = update(html);
  const { campaign, seen } = byId("clock").dataset;
  // Another campaign, a first character or none left: the page has another shape.
  if (campaign !== document.body.dataset.campaign || unplaced.length || Boolean(blow.form) !== members().length > 0) {
    return location.replace(`/?${campaign === document.body.dataset.campaign ? query() : ""}`);
  }
  const kept = chosen.filter((key) => pressed().includes(key));
  const lost = kept.length < chosen.length;
  chosen = kept.length ? kept : pressed();
  filter();
  document.querySelectorAll(".entry details[open]").forEach(unfold);
  if (blow.form) {
    blow.aimAt(chosen);
    // A blow meant for someone who has left must not fall on whoever is chosen next.
    if (lost) blow.clear();
    blow.paint();
    if (seen !== known) preview(blow.form);
  }
  if (seen !== known) dialog.querySelectorAll("form[data-preview]").forEach((form) => preview(form));
}

async function choose(keys) {
  chosen = keys;
  for (const member of members()) member.setAttribute("aria-pressed", keys.includes(member.dataset.who));
  history.replaceState(null, "", `/?${query()}`);
  if (blow.form) blow.aimAt(keys);
  await refresh();
  if (blow.form) preview(blow.form);
}

function step(by) {
  const shown = members().filter((member) => member.offsetParent);
  const next = shown.at((shown.findIndex((member) => member.dataset.who === chosen.at(-1)) + by) % shown.length);
  next?.scrollIntoView({ block: "nearest" });
  if (next) choose([next.dataset.who]);
}

function filter() {
  for (const member of members()) {
    member.parentElement.hidden = !plain(member.querySelector(".name").textContent).includes(plain(finder.value));
  }
}

async function unfold(details) {
  const box = details.querySelector("[data-fetch]");
  if (!box || !details.open || box.querySelector(".actions")) return;
  try {
    box.innerHTML = await ask(box.dataset.fetch);
  } catch (error) {
    box.replaceChildren(fault(explain(error)));
  }
}

byId("cast").addEventListener("click", (event) => {
  const key = event.target.closest(".member")?.dataset.who;
  if (!key) return;
  if (several.getAttribute("aria-pressed") === "true" || event.shiftKey || event.ctrlKey || event.metaKey) {
    const others = chosen.filter((each) => each !== key);
    choose(chosen.includes(key) && others.length ? others : [...others, key]);
  } else {
    choose([key]);
    if (event.detail && blow.narrow.matches) byId("subject").scrollIntoView({ behavior: "smooth" });
  }
});

several.addEventListener("click", () => {
  const on = several.getAttribute("aria-pressed") !== "true";
  several.setAttribute("aria-pressed", on);
  if (!on) choose(chosen.slice(0, 1));
});

finder.addEventListener("input", filter);
finder.addEventListener("keydown", ({ key }) => {
  const first = members().find((member) => member.offsetParent);
  if (key !== "Enter" || !first) return;
  finder.value = "";
  finder.blur();
  filter();
  first.scrollIntoView({ block: "nearest" });
  choose([first.dataset.who]);
});

byId("log").addEventListener("toggle", ({ target }) => unfold(target), true);
byId("log").addEventListener("click", ({ target }) => {
  if (!target.dataset.log) return;
  logLength = target.dataset.log;
  refresh();
});

afterSending((form, reply) => {
  if (reply?.entry) byId("log").parentElement.scrollTop = 0;
  if (reply && form === blow.form) {
    blow.clear();
    if (blow.narrow.matches) scrollTo({ top: 0, behavior: "smooth" });
    several.setAttribute("aria-pressed", false);
    return choose(chosen.slice(0, 1));
  }
  return reply?.select ? choose([String(reply.select)]) : refresh();
});

listen({ j: () => step(1), k: () => step(-1) }, blow.form?.elements.damage);
