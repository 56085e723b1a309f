// Sending forms. Each press counts once or not at all, and the screen says which.

import { deliver, hurry, newName, findOut, unsettled } from "./delivery.js";
import { dialog, openDialog, sayInDialog } from "./dialogs.js";
import { packed, reseed } from "./fields.js";
import { explain, pause, ROOT } from "./net.js";
import { fault, preview } from "./previews.js";
import { confirmed, repeats } from "./taps.js";
import { tell, tellOnNextPage } from "./toast.js";
import { showWaiting } from "./waiting.js";

// In milliseconds: between presses that are a series; for a doubt to clear; for its answer to be read.
const RHYTHM = 700;
const PATIENCE = 2_500;
const REACTION = 1_000;
const SLOT = ".fault[role=alert]";
const words = document.body.dataset;
const sending = new Map();
let [prepare, settle] = [async () => {}, async () => {}];
let doubt, leaving;

/** `callback(form, reply, submitter)` runs after each answer, and the form waits for it. `reply` is null if refused. */
export function afterSending(callback) {
  settle = callback;
}

/** `callback(reply)` may hold back for a moment what the screen says of an action that counted. */
export function beforeTelling(callback) {
  prepare = callback;
}

/** What a press asks for, leaving out what a refresh changes. */
function intentOf(form) {
  const fields = new FormData(form);
  return [form.getAttribute("action"), fields.get("kind"), ...fields.getAll("who")].join();
}

/** Shows the wait for an outcome. Once the table has been silent, later presses wait for it too. */
async function awaited(intent, start) {
  const notices = new Set();
  const outcome = start((known) => {
    notices.add(showWaiting(dialog.open ? dialog : document.body, known));
    if (known.fate === "silent") doubt = { intent, outcome };
  });
  await outcome;
  notices.forEach((notice) => notice.remove());
  setTimeout(() => doubt?.outcome === outcome && (doubt = undefined), REACTION);
  return outcome;
}

/** Whether this press only asks again for what is in doubt, or cannot go before that is known. */
async function heldBack(form) {
  const { intent, outcome } = doubt;
  const again = intent === intentOf(form);
  hurry();
  const known = await Promise.race([outcome, pause(PATIENCE)]);
  if (!known && !again) complain(form, words.unsent);
  const overtaken = document.querySelector("[data-seen]")?.dataset.seen > known?.reply?.entry;
  return !known || (again && Boolean(known.reply) && !overtaken);
}

const sentencesOf = ({ reply, late }) => [...(late ? [words.counted] : []), ...(reply.sentences ?? [])];

async function send(form, submitter, lastEntry) {
  const name = newName();
  const [url, body] = packed(form, submitter?.getAttribute("formaction") ?? form.getAttribute("action"), submitter, {
    request: name,
  });
  if (lastEntry && body.has("last_entry")) body.set("last_entry", lastEntry);
  const next = submitter?.dataset.then ?? form.dataset.then;
  form.querySelector(SLOT)?.replaceChildren();
  const fromDialog = dialog.contains(form);
  const outcome = await awaited(intentOf(form), (watch) => deliver(url, body, name, watch));
  const { reply, error } = outcome;
  if (form.matches(".check")) form.reset();
  if (error) {
    await settle(form, null);
    if (error.status === 409 && dialog.contains(form) && form.dataset.preview) await preview(form);
    return complain(form, explain(error));
  }
  reseed(form);
  if (reply.go) {
    tellOnNextPage(sentencesOf(outcome));
    leaving = true;
    return location.assign(ROOT + reply.go);
  }
  await prepare(reply);
  // Whoever has left the dialog meanwhile is not brought back to it.
  const following = fromDialog && !dialog.contains(form) ? undefined : (reply.dialog ?? next);
  if (following) await openDialog(following, sentencesOf(outcome), body.get?.("kind") === "undo" ? undefined : reply.entry);
  else {
    if (dialog.contains(form)) dialog.close();
    if (dialog.open && sentencesOf(outcome).length) sayInDialog(sentencesOf(outcome));
    else tell(sentencesOf(outcome));
  }
  await settle(form, reply, submitter);
  return reply;
}

/** Next to the form if it is in sight and has a place for it. */
function complain(form, message) {
  const inDialog = dialog.contains(form);
  const inSight = form.getClientRects().length && !form.closest("details:not([open])");
  const slot = inSight && form.querySelector(SLOT);
  if (slot) {
    slot.textContent = message;
    slot.scrollIntoView({ block: "nearest" });
  } else if (inDialog && form.dataset.preview) form.querySelector(".preview").prepend(fault(message));
  else if (dialog.open) sayInDialog([message], "fault");
  else tell([message], "fault");
}

/** One of a series goes after the one before, and only if that counted and nothing came between them. */
async function press(form, submitter, at, earlier) {
  const reply = await earlier;
  if (earlier && !(reply && form.isConnected && !submitter?.disabled)) return undefined;
  return confirmed(submitter, at) ? send(form, submitter, reply?.entry) : undefined;
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter, timeStamp: at } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  if ("show" in form.dataset) return preview(form, form.getAttribute("action"));
  // Where the button comes with the preview, Enter alone must not stand in for it.
  if (form.dataset.preview && !submitter) return;
  if (doubt) {
    const { outcome } = doubt;
    if (await heldBack(form)) return;
    if (doubt?.outcome === outcome) doubt = undefined;
    await sending.get(form)?.done;
  }
  const earlier = sending.get(form);
  if (earlier && !(repeats(form) && at - earlier.at < RHYTHM)) return;
  const done = press(form, submitter, at, earlier?.done).finally(() => {
    if (sending.get(form)?.done === done) sending.delete(form);
    showSending();
  });
  sending.set(form, { at, done });
  showSending();
});

function showSending() {
  document.documentElement.classList.toggle("sending", sending.size > 0 || Boolean(leaving));
}

addEventListener("pageshow", () => {
  leaving = false;
  showSending();
});

for (const name of unsettled()) {
  awaited(null, (watch) => findOut(name, watch)).then(({ reply, error }) =>
    error ? tell([explain(error)], "fault") : tell(sentencesOf({ reply, late: true })),
  );
}
