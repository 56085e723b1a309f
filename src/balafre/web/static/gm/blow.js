// The blow form: a bare blow, or an attack by one or several.

import { markPart, onPick, showChances } from "./body-picker.js";
import * as options from "./blow-options.js";
import { reseed } from "../shared/fields.js";
import { hiddenFields, setText } from "../shared/morph.js";
import { preview } from "../shared/previews.js";

export const form = document.getElementById("blow");
/** On a phone or an upright tablet the cast, the figure and the form follow one another, and each tap leads on to the next. */
export const narrow = matchMedia("(max-width: 899px)");
const byId = (id) => document.getElementById(id);
const fields = form.elements;
const ownType = fields.type.options[0];
const ATTACK_FIELDS = ["skill", "roll", "modifier", "why"];

let targets = [];
/** The attackers that the GM named, as "4,5"; "" for none; null to follow the marker. */
let named = null;
/** After a blow the marked one rests until a target is chosen, or the next roll would pass for the result. */
let resting = false;
/** Whether the GM has touched the attack's own fields. */
let prepared = false;
let shownAttackers = "";
let usualType = "slashing";

export const attacking = () => Boolean(shownAttackers);

const usualTypeShown = () => ownType.selected || "usual" in fields.type.selectedOptions[0].dataset;
/** Whoever has the go is on show in order to act. They become the target once a blow on them is begun. */
const awaitingTarget = () => named === null && targets.join() === fields.attacker.dataset.go && !fields.damage.value && !fields.at.value && !fields.d100.value;

const rowOf = (key) => document.getElementById(`member-${key}`);
export const targetsAreFriendsOf = (key) => targets.every((target) => rowOf(target)?.matches(".foes") === rowOf(key)?.matches(".foes"));

function attackers() {
  const { marked, fit } = fields.attacker.dataset;
  if (named !== null) return named.split(",").filter((key) => fit.split(",").includes(key)).join();
  if (awaitingTarget()) return marked;
  // Merely having the go does not make one the cause of a fall, a fire, or a blow on a friend.
  const accident = fields.direct.checked && !prepared && (!usualTypeShown() || targetsAreFriendsOf(marked));
  return resting || accident || targets.includes(marked) ? "" : marked;
}

function showAttackers(keys) {
  const select = fields.attacker;
  if (![...select.options].some(({ value }) => value === keys)) {
    const alone = rowOf(keys)?.firstElementChild.dataset.name;
    select.add(new Option(alone ?? select.dataset.several.replace("#", keys.split(",").length), keys));
  }
  select.value = keys;
  if (keys === shownAttackers) return;
  if (keys && !shownAttackers && usualTypeShown()) ownType.selected = true;
  else if (!keys && usualTypeShown()) showUsualType();
  shownAttackers = keys;
  // A miss that was seen and never played must not pass to the next attacker.
  reseed(form);
  byId("pairs").replaceChildren();
  arm(JSON.parse(select.dataset.weapons));
}

/** Until the preview brings the chips, each attacker's weapon is a hidden field. */
function arm(weapons) {
  const keys = shownAttackers.split(",").filter((key) => weapons[key]);
  byId("arms").removeAttribute("role");
  const name = (key) => (key === shownAttackers ? "weapon" : `weapon.${key}`);
  byId("arms").replaceChildren(...keys.flatMap((key) => hiddenFields(name(key), [weapons[key]])));
}

function showUsualType() {
  fields.type.querySelector(`[data-usual][value=${usualType}]`).selected = true;
}

/** Make the form agree with itself, and with the cast, which a refresh may have changed. */
export function paint() {
  showAttackers(attackers());
  const keys = shownAttackers ? shownAttackers.split(",") : [];
  const direct = keys.length === 1 && fields.direct.checked;
  const aimless = awaitingTarget() || (keys.length > 0 && keys.every((key) => targets.includes(key)));
  const states = { attack: keys.length > 0, group: keys.length > 1, direct, typed: Boolean(fields.damage.value) };
  for (const [name, holds] of Object.entries(states)) form.classList.toggle(name, holds);
  for (const name of ATTACK_FIELDS) fields[name].disabled = !keys.length;
  fields.roll.disabled = fields.direct.disabled = keys.length !== 1;
  fields.why.hidden = !fields.modifier.value;
  fields.aiming.disabled = !keys.length || direct || fields.at.disabled;
  const aiming = fields.aiming.checked && !fields.aiming.disabled;
  fields.d100.disabled = fields.at.disabled || aiming;
  fields.damage.required = !keys.length || direct;

  const usable = [...form.querySelectorAll(".chip input:enabled")];
  const held = usable.find(({ checked }) => checked) ?? usable[0];
  if (held) held.checked = true;
  const weapon = held?.dataset ?? {};
  // A weapon with no type on the sheet takes that of the last bare blow.
  const untyped = keys.length === 1 && !weapon.kind && byId("arms").matches("[role]");
  ownType.hidden = ownType.disabled = !keys.length;
  ownType.value = untyped ? usualType : "";
  const kind = untyped ? usualType : weapon.kind;
  setText(ownType, [...fields.type.options].slice(1).find(({ value }) => value === kind)?.text ?? ownType.dataset.text);
  fields.skill.placeholder = weapon.skill ?? "";
  fields.damage.placeholder = weapon.damage ?? fields.damage.dataset.example;

  form.classList.toggle("weapons-type", ownType.selected && !direct);

  paintWords(keys.length, direct ? "lands" : aiming ? "aims" : "attacks", aimless);
  options.paint(!usualTypeShown());
  markPart(fields.at.value);
  showChances(new Map(aiming ? [...byId("arms").querySelectorAll("data")].map((each) => [each.value, each.textContent]) : []));
}

/** The heading says who acts, and the button on whom. */
function paintWords(count, deed, aimless) {
  const [doer, strike, box] = [byId("doer"), byId("strike"), form.querySelector(".preview")];
  const wording = doer.dataset[!count ? "bare" : count > 1 ? "attackTogether" : deed];
  const heading = wording.replace("#", () => fields.attacker.selectedOptions[0].text);
  setText(doer, awaitingTarget() ? fields.attacker.dataset.acting : heading);
  strike.disabled = aimless || "barred" in strike.dataset;
  setText(strike, strike.dataset.barred ?? strike.dataset[aimless ? "aim" : count && deed !== "lands" ? "attack" : "strike"]);
  box.dataset.hint = awaitingTarget() ? fields.attacker.dataset.hint : aimless ? "" : box.dataset.usual;
}

export function changed() {
  paint();
  preview(form);
}

/** On a touch screen the keypad is there to spare the keyboard, which would cover the figure. */
export function focusDamage() {
  if (matchMedia("(pointer: fine)").matches) fields.damage.focus({ preventScroll: true });
}

export function aimAt(keys, deliberately) {
  if (keys.join() !== targets.join()) byId("pairs").replaceChildren();
  targets = keys;
  if (deliberately) resting = false;
  byId("targets").replaceChildren(...hiddenFields("who", keys));
}

export function attackWith(keys) {
  named = keys.join();
  fields.direct.checked = false;
}

/** A weapon's type stays, since the same weapons come back. Fire or poison would skip the next armour. */
export function clear() {
  for (const name of [...ATTACK_FIELDS, "at", "d100", "damage", "critical"]) fields[name].value = "";
  fields.ignore_armour.checked = fields.aiming.checked = fields.direct.checked = prepared = false;
  showUsualType();
  named = null;
  resting = true;
  shownAttackers = "";
  byId("arms").replaceChildren();
  if (form.contains(document.activeElement)) document.activeElement.blur();
  options.restore();
}

/** Damage given for one who attacks only by being marked means that the blow has landed already. */
function edited(field) {
  if (field === fields.d100) fields.at.value = "";
  if (field === fields.at) fields.d100.value = "";
  if (field === fields.attacker) attackWith([field.value]);
  if (field === fields.type && !attacking() && "usual" in field.selectedOptions[0].dataset) usualType = field.value;
  if (field === fields.direct) prepared = true;
  if (ATTACK_FIELDS.includes(field.name) || field === fields.aiming) {
    prepared = true;
    fields.direct.checked = false;
  }
  if (field === fields.damage && named === null && !prepared) fields.direct.checked = Boolean(field.value);
}

function onClick({ target }) {
  const { sign, modifier, critical } = target.closest("button")?.dataset ?? {};
  const field = modifier ? fields.modifier : critical ? fields.critical : fields.damage;
  const choice = modifier ?? critical;
  if (sign) field.value += sign;
  else if (choice) field.value = field.value === choice ? "" : choice;
  else if (target.closest("#erase")) field.value = field.value.slice(0, -1);
  else if (target.closest("#reroll")) reseed(form);
  else return;
  edited(field);
  changed();
  focusDamage();
}

function pick(at, tapped) {
  fields.at.value = fields.at.value === at ? "" : at;
  fields.d100.value = "";
  changed();
  if (tapped && narrow.matches) form.scrollIntoView({ behavior: "smooth", block: "start" });
  if (tapped) focusDamage();
}

onPick(pick);
form.addEventListener("click", onClick);
form.addEventListener("previewed", () => {
  // The chips may settle the weapon or its type otherwise than they were previewed.
  const sent = () => String(new URLSearchParams(new FormData(form)));
  const previewed = sent();
  paint();
  if (sent() !== previewed) preview(form);
});
form.addEventListener("input", ({ target }) => {
  edited(target);
  paint();
  const pickNext = target === fields.aiming && target.checked && !fields.at.value;
  if (pickNext && narrow.matches) byId("body").scrollIntoView({ behavior: "smooth", block: "start" });
});
