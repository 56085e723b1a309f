// A player's page.

import { listLocations } from "../shared/filling.js";
import { afterSending } from "../shared/forms.js";
import { follow } from "../shared/live.js";
import { update } from "../shared/morph.js";
import { ask, explain } from "../shared/net.js";
import { fault } from "../shared/previews.js";
import { stayAwake } from "./awake.js";

const { base } = document.getElementById("view").dataset;
const title = document.title;
const WEAPON = `balafre-weapon${base}`;
// In milliseconds on screen, after which the GM's answer counts as read.
const READING = 15_000;
let calls = [];
let reading;
let go = "";

const kinds = () => [...document.querySelectorAll("[name=act]")];

/** The bar at the top stays in sight; a phone in a pocket, or another tab, needs more. */
function signal() {
  const now = [...document.querySelectorAll("[data-call]")];
  const fresh = now.some(({ dataset }) => !calls.includes(dataset.call));
  calls = now.map(({ dataset }) => dataset.call);
  document.title = now.length ? `${now[0].querySelector("b").textContent} · ${title}` : title;
  if (fresh && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 80, 120]);
}

/** A player's go opens their attack, unless they are busy with something else. */
function offerAttack() {
  const { acts } = document.getElementById("view").dataset;
  const idle = !kinds().some(({ checked }) => checked) && !document.getElementById("withdraw");
  if (acts && acts !== go && idle && document.querySelector("#attack [name=target]")) kinds()[0].checked = true;
  go = acts;
}

/** An answer that has stayed in sight goes by itself, but never from above a form that is being filled. */
const answerInSight = new IntersectionObserver((seen) => {
  const { target: form, isIntersecting } = seen.at(-1);
  clearTimeout(reading);
  if (!isIntersecting || document.hidden) return;
  reading = setTimeout(() => {
    if (form.isConnected && !document.hidden && !kinds().some(({ checked }) => checked)) form.requestSubmit(form.elements.read);
  }, READING);
});

function watchAnswer() {
  answerInSight.disconnect();
  document.querySelectorAll("form.read").forEach((form) => answerInSight.observe(form));
}

function keepWeapon() {
  const usable = [...document.querySelectorAll("[name=weapon]:enabled")];
  const held = usable.find(({ value }) => value === sessionStorage.getItem(WEAPON)) ?? usable[0];
  if (held) held.checked = true;
}

function chooseTheOnlyTarget() {
  for (const form of document.querySelectorAll("#acts form")) {
    const [only, other] = form.querySelectorAll("fieldset > .choices [name=target]");
    if (only && !other && !form.querySelector("[name=target]:checked")) only.checked = true;
  }
}

/** Locations are those of the target's body. An aim lowers each weapon's skill, and needs no location's die. */
function followTarget() {
  document.querySelectorAll("#acts form").forEach(listLocations);
  const aim = document.querySelector("[name=aim]:enabled");
  const cost = Number(aim?.selectedOptions[0].dataset.cost ?? 0);
  for (const shown of document.querySelectorAll("[data-chance]")) {
    shown.textContent = shown.textContent.replace(/−?\d+/, String(shown.dataset.chance - cost).replace("-", "−"));
  }
  const die = document.querySelector("#attack [name=at]");
  if (die) die.parentElement.hidden = die.disabled = Boolean(aim?.value);
}

function settle() {
  signal();
  offerAttack();
  keepWeapon();
  chooseTheOnlyTarget();
  followTarget();
  watchAnswer();
  stayAwake(Boolean(document.querySelector("#calls .call")));
}

const refresh = follow(`${base}/events`, () => `${base}/view`, (html) => {
  update(html);
  settle();
});

afterSending(async (form, reply) => {
  if (reply?.id) {
    form.reset();
    form.querySelector(".fault")?.replaceChildren();
    for (const kind of kinds()) kind.checked = false;
  }
  await refresh();
  settle();
  if (reply?.id) document.getElementById("proposal")?.scrollIntoView({ block: "nearest" });
});

document.addEventListener("change", ({ target }) => {
  followTarget();
  if (target.name === "weapon") sessionStorage.setItem(WEAPON, target.value);
  if (target.name === "target") target.form.querySelector(".strong").scrollIntoView({ block: "nearest" });
});

// A line's arithmetic is fetched when it is unfolded.
document.addEventListener(
  "toggle",
  async ({ target }) => {
    const box = target.querySelector(":scope > [data-fetch]");
    if (!box || !target.open) return;
    try {
      box.innerHTML = await ask(`${base}/${box.dataset.fetch}`);
    } catch (error) {
      box.replaceChildren(fault(explain(error)));
    }
  },
  true,
);

// A second tap on the open form's name folds it away.
document.addEventListener("click", (event) => {
  const kind = event.target.closest(".kinds span")?.previousElementSibling;
  if (!kind?.checked) return;
  event.preventDefault();
  kind.checked = false;
});

settle();
