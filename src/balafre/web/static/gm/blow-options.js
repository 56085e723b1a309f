// The blow form's fold. It stays as the GM left it, and while closed says what is set in it.

import { setText } from "../shared/morph.js";

const form = document.getElementById("blow");
const fold = document.getElementById("options");
const fields = form.elements;
const OPEN = "balafre-blow-options";
const BLIND = "balafre-blind";

const labelOf = (field) => field.labels[0].firstElementChild.textContent;
const inForce = (field) => field.value && !field.disabled;

/** A key may have opened it for one blow. */
export function restore() {
  fold.open = Boolean(localStorage.getItem(OPEN));
}

function whatIsSet() {
  const { skill, roll, d100, modifier, at, ignore_armour } = fields;
  return [
    ...[skill, roll].filter(inForce).map((field) => `${labelOf(field)} ${field.value}`),
    inForce(modifier) && modifier.value.replace(/^(?=\d)/, "+").replace("-", "−"),
    inForce(at) && at.selectedOptions[0].text,
    inForce(d100) && `d100 ${d100.value}`,
    ignore_armour.checked && labelOf(ignore_armour),
  ].filter(Boolean);
}

/** With no location given, only a weapon's blow rolls one: any other falls on the `whole` body. */
export function paint(whole) {
  for (const name of ["modifier", "critical"]) {
    for (const chip of form.querySelectorAll(`[data-${name}]`)) chip.setAttribute("aria-pressed", chip.dataset[name] === fields[name].value);
  }
  const { at } = fields;
  if (!at.disabled) setText(at.options[0], at.dataset[whole ? "whole" : "rolled"]);
  setText(fold.querySelector("summary span"), whatIsSet().join(" · "));
  form.classList.toggle("unfolded", fold.open || Boolean(fields.critical.value));
  document.body.classList.toggle("blind", fields.blind.checked);
}

restore();
fields.blind.checked = Boolean(localStorage.getItem(BLIND));
fields.blind.addEventListener("change", () => localStorage.setItem(BLIND, fields.blind.checked ? "on" : ""));
fold.firstElementChild.addEventListener("click", () => localStorage.setItem(OPEN, fold.open ? "" : "on"));
fold.addEventListener("toggle", () => form.classList.toggle("unfolded", fold.open || Boolean(fields.critical.value)));
