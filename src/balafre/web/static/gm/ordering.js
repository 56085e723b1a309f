// Changing the order of play, by dragging or by key. A line shows where those who move will land.

import { hiddenFields } from "../shared/morph.js";

const SLACK = 6;
const LONG_PRESS = 400;
const LAST_KEY = 450;
const EDGE = 36;
const cast = document.getElementById("cast");
const form = document.getElementById("reorder");
const rows = () => [...cast.querySelectorAll("#order .member")].filter((member) => member.offsetParent);
const keyOf = (member) => member.dataset.who;

/** `keys` will land before the character `before`, or last if that is null. */
let move = null;
let press = null;
let timer;

/** Draw the move in hand, which a refresh wipes. */
export function paint() {
  // Finding the rows in sight makes the browser lay the page out.
  const all = move ? rows() : [...cast.querySelectorAll("#order .member")];
  for (const member of all) {
    const row = member.parentElement.classList;
    row.toggle("moving", Boolean(move?.keys.includes(keyOf(member))));
    row.toggle("lands-before", move?.before === keyOf(member));
    row.toggle("lands-after", move?.before === null && member === all.at(-1));
  }
}

function drop() {
  clearTimeout(timer);
  const { keys, before } = move;
  cancel();
  if (before === undefined || keys.includes(before)) return;
  const order = cast.dataset.order.split(",");
  const wanted = order.filter((key) => !keys.includes(key));
  wanted.splice(before === null ? wanted.length : wanted.indexOf(before), 0, ...order.filter((key) => keys.includes(key)));
  if (wanted.join() === order.join()) return;
  form.querySelector("span").replaceChildren(...hiddenFields("who", wanted));
  form.querySelector("button").click();
}

function cancel() {
  clearTimeout(timer);
  press?.ghost?.remove();
  document.body.classList.remove("dragging");
  move = press = null;
  paint();
}

/** One place up or down, over a whole pack of copies at once. A run of keys makes one entry. */
export function nudge(keys, by) {
  const all = rows();
  const first = all.findIndex((member) => keys.includes(keyOf(member)));
  if (first < 0) return;
  const own = all[first].closest(".pack");
  const staying = all.filter((member) => !keys.includes(keyOf(member)));
  const leads = (member) => member.closest(".pack") === own || !member.parentElement.previousElementSibling;
  const stops = [...staying.filter(leads).map(keyOf), null];
  const here = move ? move.before : (all.slice(first).filter((member) => staying.includes(member)).map(keyOf)[0] ?? null);
  move = { keys, before: stops[Math.max(0, Math.min(stops.length - 1, stops.indexOf(here) + by))] };
  paint();
  cast.querySelector(".lands-before, .lands-after")?.scrollIntoView({ block: "nearest" });
  clearTimeout(timer);
  timer = setTimeout(drop, LAST_KEY);
}

function lift() {
  move = { keys: press.keys };
  press.ghost = Object.assign(document.createElement("p"), { className: "ghost", textContent: press.label });
  document.body.append(press.ghost);
  document.body.classList.add("dragging");
  track(press);
}

function track({ clientX: x, clientY: y }) {
  press.ghost.style.translate = `${x + 18}px ${y - 18}px`;
  const frame = cast.getBoundingClientRect();
  cast.scrollTop += y < frame.top + EDGE ? -12 : y > frame.bottom - EDGE ? 12 : 0;
  const places = rows().map((member) => member.getBoundingClientRect());
  const gaps = places.map(({ left, right, top, bottom }) =>
    Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)),
  );
  const nearest = gaps.indexOf(Math.min(...gaps));
  const next = rows()[nearest + (y > places[nearest].top + places[nearest].height / 2)];
  // Letting go far from the cast is a change of mind.
  move.before = x > frame.right + 2 * EDGE ? undefined : next ? keyOf(next) : null;
  paint();
}

// A tab drags at once. A row does under a mouse; under a finger it scrolls, unless the finger first rests.
cast.addEventListener("pointerdown", ({ target, button, pointerType, clientX, clientY }) => {
  const held = target.closest("#order :is(.tab, .member)");
  if (!held || button || move) return;
  const { keys, who, name } = held.dataset;
  const resting = pointerType === "touch" && held.matches(".member");
  press = { keys: (keys ?? who).split(","), label: name, clientX, clientY, resting };
  if (resting) timer = setTimeout(lift, LONG_PRESS);
});

addEventListener("pointermove", (event) => {
  if (!press) return;
  if (!move && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK) {
    if (press.resting) return cancel();
    lift();
  }
  if (move) track(event);
});

addEventListener("pointerup", () => {
  if (!press) return;
  if (!move) return cancel();
  const swallow = (event) => event.detail && event.stopPropagation();
  cast.addEventListener("click", swallow, true);
  setTimeout(() => cast.removeEventListener("click", swallow, true));
  drop();
});

addEventListener("pointercancel", () => press && cancel());
addEventListener("keydown", ({ key }) => key === "Escape" && move && cancel());
cast.addEventListener("touchmove", (event) => move && event.preventDefault(), { passive: false });
cast.addEventListener("contextmenu", (event) => press?.resting && event.preventDefault());
