// The blow form, and the figure that fills in its location.

import { reseed } from "./fields.js";
import { preview } from "./previews.js";

export const form = document.getElementById("blow");
/** On a phone the cast, the figure and the form follow one another, and each tap leads on to the next. */
export const narrow = matchMedia("(max-width: 599px)");
const fields = form?.elements;
const parts = () => [...document.querySelectorAll("#body .part")];

/** Make the figure and the attacker's fields agree with the form, which a refresh may have changed. */
export function paint() {
  const attacking = Boolean(fields.attacker.value);
  form.classList.toggle("attack", attacking);
  fields.skill.disabled = fields.roll.disabled = !attacking;
  fields.skill.placeholder = fields.attacker.selectedOptions[0].dataset.skill ?? "";
  fields.d100.disabled = fields.at.disabled;
  const all = parts();
  const stop = all.find((part) => part === document.activeElement) ?? all[0];
  for (const part of all) {
    part.setAttribute("aria-pressed", part.dataset.at === fields.at.value);
    part.tabIndex = part === stop ? 0 : -1;
  }
}

function changed() {
  paint();
  preview(form);
}

/** On a touch screen the keypad is there to spare the keyboard, which would cover the figure. */
function focusDamage() {
  if (matchMedia("(pointer: fine)").matches) fields.damage.focus({ preventScroll: true });
}

export function aimAt(keys) {
  const inputs = keys.map((value) => Object.assign(document.createElement("input"), { type: "hidden", name: "who", value }));
  document.getElementById("targets").replaceChildren(...inputs);
}

/** The type stays, since the same weapons come back. */
export function clear() {
  for (const name of ["attacker", "skill", "roll", "at", "d100", "damage"]) fields[name].value = "";
  fields.ignore_armour.checked = false;
  if (document.activeElement === fields.damage) fields.damage.blur();
  changed();
}

function pick(part) {
  fields.at.value = fields.at.value === part.dataset.at ? "" : part.dataset.at;
  fields.d100.value = "";
  changed();
}

function onClick({ target }) {
  const part = target.closest("#body .part");
  const sign = target.closest("[data-type]:is(button)")?.dataset.type;
  if (part) pick(part);
  else if (sign) fields.damage.value += sign;
  else if (target.closest("#erase")) fields.damage.value = fields.damage.value.slice(0, -1);
  else if (target.closest("#reroll")) reseed(form);
  else return;
  if (!part) changed();
  else if (narrow.matches) form.scrollIntoView({ behavior: "smooth", block: "nearest" });
  focusDamage();
}

function onFigureKey(event) {
  const all = parts();
  const index = all.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (index < 0 || !(step || event.key === "Enter" || event.key === " ")) return;
  event.preventDefault();
  if (step) all.at((index + step) % all.length).focus();
  else pick(event.target);
  paint();
}

function onInput({ target }) {
  if (target === fields.d100) fields.at.value = "";
  if (target === fields.at) fields.d100.value = "";
  if (target === fields.attacker) {
    const { damage = "", type = fields.type.value } = target.selectedOptions[0].dataset;
    fields.damage.value = damage;
    fields.type.value = type;
  }
  paint();
}

if (form) {
  form.closest(".stage").addEventListener("click", onClick);
  document.getElementById("body").addEventListener("keydown", onFigureKey);
  form.addEventListener("input", onInput);
  paint();
}
