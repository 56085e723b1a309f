// The screen is fresh within a blink, so the second half of a double tap would land on the next turn or check.

const DOUBLE_TAP = { milliseconds: 450, repeating: 220, pixels: 24 };
let last;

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
