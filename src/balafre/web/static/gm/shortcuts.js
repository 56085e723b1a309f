// A key presses, or goes to, whatever has it as `data-key`.

import { dialog } from "../shared/dialogs.js";

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";
const DICE = /^[0-9d%+\-( ]$/;
const controlFor = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

/**
 * `immediate` maps more keys to functions. Keys also work from `damage` while it is empty, and R always does.
 * While `pending()` gives a promise, the chosen character's buttons are still those of the one before: a key
 * for one of them waits, and later keys wait behind it.
 */
export function listen({ damage, pending, immediate }) {
  let queue = null;

  function inTurn(action, needsView) {
    if (!queue && !(needsView && pending())) return action();
    const mine = (queue = Promise.resolve(queue)
      .then(() => needsView && pending())
      .then(action)
      .finally(() => {
        if (queue === mine) queue = null;
      }));
  }

  document.addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    let key = event.key?.toLowerCase();
    if (dialog.open || !key || altKey) return;
    if (key === "escape") {
      if (target.matches(TYPING)) target.blur();
      return;
    }
    const free = target === damage && !DICE.test(key) && (!damage.value || key === "r");
    if (target.matches(TYPING) && !free) return;
    if (key === "enter" && target !== document.body) return;
    if (ctrlKey || metaKey) {
      if (!["z", "y"].includes(key)) return;
      if (shiftKey) key = "y";
    }
    if (damage && /^[0-9d]$/.test(key)) return damage.focus();
    const action = (shiftKey && immediate[`shift+${key}`]) || immediate[key];
    const control = controlFor(key);
    if (!control && !action) return;
    event.preventDefault();
    if (action) inTurn(action, false);
    else if (control.matches(TYPING)) control.focus();
    else if (!event.repeat) inTurn(() => controlFor(key)?.click(), Boolean(control.closest("#subject")));
  });
}
