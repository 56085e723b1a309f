// The screen is fresh within a blink, so the second half of a double tap would land on the next turn or check.

import { tell } from "./toast.js";

const DOUBLE_TAP = { milliseconds: 450, repeating: 220, pixels: 24 };
// A warning takes this long to read, and holds this long.
const WARNING = { least: 700, most: 20_000 };
let last, warned;

/** A button with `data-confirm` first says that, and goes only at a later press that is not one of a series. */
export function confirmed(button, at) {
  const warning = button?.dataset.confirm;
  if (!warning) return true;
  const elapsed = warned?.button === button && warned.warning === warning ? at - warned.at : Infinity;
  const meant = elapsed >= WARNING.least && elapsed < WARNING.most;
  warned = meant ? undefined : { button, warning, at };
  if (!meant) tell([warning], "fault");
  return meant;
}

/** Whether presses in quick succession are each meant, as when stepping back through several blows. */
export function repeats(form) {
  return form.matches("[data-repeats]") || Boolean(form.querySelector("[data-repeats], [name=kind]:is([value=undo], [value=redo])"));
}

document.addEventListener(
  "click",
  (event) => {
    if (!event.detail) return;
    const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
    const elapsed = last ? tap.at - last.at : Infinity;
    const soon = last?.repeats ? elapsed < DOUBLE_TAP.repeating : elapsed < DOUBLE_TAP.milliseconds || (last && event.detail === 2);
    if (soon && Math.hypot(tap.x - last.x, tap.y - last.y) < DOUBLE_TAP.pixels) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    const form = event.target.closest("button:not([type=button])")?.form;
    if (form?.method === "post") last = { ...tap, repeats: repeats(form) };
  },
  true,
);
