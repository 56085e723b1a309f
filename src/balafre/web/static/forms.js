// Sending forms. A double tap, or a request sent again, applies once.

import { dialog, openDialog } from "./dialogs.js";
import { packed, reseed } from "./fields.js";
import { Refused, ask, explain, pause, random } from "./net.js";
import { fault, preview } from "./previews.js";
import { tell, tellOnNextPage } from "./toast.js";

const DOUBLE_TAP = { milliseconds: 450, pixels: 24 };
const RETRIES = [300, 1_200];
const unanswered = new WeakMap();
const busy = new WeakSet();
let settle = async () => {};
let lastTap;

/** `callback(form, reply)` runs after each answer, and the form waits for it. `reply` is null if refused. */
export function afterSending(callback) {
  settle = callback;
}

/** The same content keeps its id until the table has answered, however often it is sent. */
function requestId(form, submitter) {
  const content = packed(form, "", submitter).join();
  if (unanswered.get(form)?.content !== content) unanswered.set(form, { content, id: `${random()}-${random()}` });
  return unanswered.get(form).id;
}

async function deliver(url, body) {
  for (const delay of RETRIES) {
    try {
      return await ask(url, body);
    } catch (error) {
      if (error instanceof Refused) throw error;
      await pause(delay);
    }
  }
  return ask(url, body);
}

async function send(form, submitter) {
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  let reply;
  try {
    reply = await deliver(...packed(form, url, submitter, { request: requestId(form, submitter) }));
  } catch (error) {
    if (error instanceof Refused) {
      unanswered.delete(form);
      await settle(form, null);
    }
    return complain(form, error);
  }
  unanswered.delete(form);
  reseed(form);
  if (reply.go) {
    tellOnNextPage(reply.sentences ?? []);
    return location.assign(reply.go);
  }
  if (reply.dialog) await openDialog(reply.dialog);
  else if (dialog.contains(form)) dialog.close();
  tell(reply.sentences ?? []);
  if (form.matches(".check")) form.reset();
  await settle(form, reply);
}

/** Next to the form if it has a place for it, since a dialog covers the toast. */
async function complain(form, error) {
  const slot = (dialog.contains(form) ? dialog : form).querySelector(".fault[role=alert]");
  if (slot) {
    slot.textContent = explain(error);
    slot.scrollIntoView({ block: "nearest" });
  } else if (dialog.contains(form)) {
    if (error.status === 409) await preview(form);
    form.querySelector(".preview").prepend(fault(explain(error)));
  } else {
    tell([explain(error)], "fault");
  }
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  if ("show" in form.dataset) return preview(form, form.getAttribute("action"));
  // Where the button comes with the preview, Enter alone must not stand in for it.
  if (busy.has(form) || (form.dataset.preview && !submitter)) return;
  busy.add(form);
  try {
    await send(form, submitter);
  } finally {
    busy.delete(form);
  }
});

// The screen is fresh within a blink, so a second tap would land on the next turn, or the next check.
document.addEventListener(
  "click",
  (event) => {
    if (!event.detail) return;
    const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
    const soon = lastTap && (event.detail === 2 || tap.at - lastTap.at < DOUBLE_TAP.milliseconds);
    if (soon && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < DOUBLE_TAP.pixels) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.target.closest("form[method=post] button:not([type=button])")) {
      lastTap = tap;
    }
  },
  true,
);
