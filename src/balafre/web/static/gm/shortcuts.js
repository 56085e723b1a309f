// A key presses, or goes to, whatever has it as `data-key`.

import { dialog } from "../shared/dialogs.js";

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";
const NUMBERS = "#blow input:not([name=why]), .check input";
const DICE = /^[0-9d]$/;
/** The blow form's own keys, and those of the chosen character's sheet. */
const FORM_KEYS = "lqrv";
const SHEET_KEYS = "bsfexg";
const controlFor = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

function goTo(control) {
  const fold = control.closest("details");
  if (fold) fold.open = true;
  control.focus();
}

/**
 * `immediate` maps more keys to functions. While `pending()` gives a promise, the chosen character's buttons
 * are still those of the one before: a key for one of them waits, and later keys wait behind it.
 */
export function listen({ form, pending, immediate }) {
  const { damage, attacker } = form.elements;
  let queue = null;
  let previous = "";

  function inTurn(action, needsView) {
    if (!queue && !(needsView && pending())) return action();
    const mine = (queue = Promise.resolve(queue)
      .then(() => needsView && pending())
      .then(action)
      .finally(() => {
        if (queue === mine) queue = null;
      }));
  }

  /** Whether the key belongs to the field that has the focus. */
  function typedIn(field, key) {
    // A name is spelt out in the list, and a copy's number follows a space. Any other digit is damage.
    if (field === attacker) return key !== "enter" && (!/^\d$/.test(key) || /[a-z] \d*$/.test(previous));
    if (!field.matches(NUMBERS) || !/^[a-z?]$/.test(key)) return true;
    if (field === damage && (key === "d" || (key === "x" && damage.value))) return true;
    // Once a number is begun, a stray letter must not end the turn.
    return Boolean(field.value) && !(form.contains(field) && `${FORM_KEYS}d`.includes(key));
  }

  document.addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    let key = event.key?.toLowerCase();
    if (dialog.open || !key || altKey) return;
    const typing = target.matches(TYPING);
    if (key === "escape") return typing && target.blur();
    const own = typing && typedIn(target, key);
    if (key.length === 1) previous = own ? previous + key : "";
    if (own || (key === "enter" && target !== document.body && target !== attacker)) return;
    if (ctrlKey || metaKey) {
      if (!["z", "y"].includes(key)) return;
      if (shiftKey) key = "y";
    }
    if (DICE.test(key)) return damage.focus();
    const action = (shiftKey && immediate[`shift+${key}`]) || immediate[key];
    const [control, ofSheet] = [controlFor(key), key.length === 1 && SHEET_KEYS.includes(key)];
    if (!control && !action && !ofSheet) return;
    event.preventDefault();
    if (action) inTurn(action, false);
    else if (control?.matches(TYPING)) goTo(control);
    else if (!event.repeat) inTurn(() => controlFor(key)?.click(), ofSheet);
  });
}
