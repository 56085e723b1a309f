// A key presses, or goes to, whatever has it as `data-key`.

import { dialog } from "./dialogs.js";

const TYPING = "input:not([type=checkbox]), textarea, select";
const DICE = /^[0-9d%+\- ]$/;

/** `others` maps more keys to functions. Keys also work from `damage` while it is empty, and R always does. */
export function listen(others, damage) {
  document.addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey } = event;
    let key = event.key?.toLowerCase();
    if (dialog.open || !key || altKey) return;
    if (key === "escape") {
      if (target.matches(TYPING)) target.blur();
      return;
    }
    const free = target === damage && !DICE.test(key) && (!damage.value || key === "r");
    if (target.matches(TYPING) && !free) return;
    if (ctrlKey || metaKey) {
      if (target === damage || !["z", "y"].includes(key)) return;
      if (event.shiftKey) key = "y";
    }
    if (damage && /^[0-9d]$/.test(key)) return damage.focus();
    const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (!control && !others[key]) return;
    event.preventDefault();
    if (others[key]) others[key]();
    else if (control.matches(TYPING)) control.focus();
    else if (!event.repeat) control.click();
  });
}
