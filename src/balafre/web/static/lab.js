// Asking the lab. A new question, or the Cancel button, hangs up on the last one, which stops its work.

import { afterSending } from "./forms.js";
import { Refused, ask, explain } from "./net.js";

const [form, outcome, answer, working, fault, said] = ["question", "outcome", "answer", "working", "fault", "said"].map(
  (id) => document.getElementById(id),
);
const [status, progress, cancel] = working.children;
const file = form.querySelector("[type=file]");
let call;

/** The address and body of a request about the question as it stands. */
function packed(path) {
  const fields = new URLSearchParams(new FormData(form));
  fields.set("campaign", document.body.dataset.campaign);
  return [`${path}?${fields}`, (file?.matches(":enabled") && file.files[0]) || ""];
}

async function* replies(signal) {
  const [url, body] = packed("/lab/run");
  const response = await fetch(url, { method: "POST", body, signal });
  if (!response.ok) throw new Refused(response.status, (await response.json()).error);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = "", read; !(read = await reader.read()).done; ) {
    const lines = (pending + read.value).split("\n");
    pending = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

async function answered(signal) {
  for await (const reply of replies(signal)) {
    if (reply.html) return reply.html;
    if (reply.error) throw new Refused(422, { message: reply.error });
    working.hidden = false;
    status.textContent = reply.status;
    if (reply.done) progress.value = reply.done;
    else progress.removeAttribute("value");
  }
  throw new Error("The table closed.");
}

function tell(sentence, aloud = false) {
  said.textContent = sentence;
  said.classList.toggle("notice", aloud);
}

async function run() {
  call?.abort();
  const own = (call = new AbortController());
  fault.textContent = "";
  tell(said.dataset.working);
  answer.setAttribute("aria-busy", "true");
  try {
    answer.innerHTML = await answered(own.signal);
    tell(answer.querySelector("[data-told]").textContent);
  } catch (error) {
    if (call !== own) return;
    // What is on show answers another question.
    answer.replaceChildren();
    tell(own.signal.aborted ? said.dataset.cancelled : "", own.signal.aborted);
    if (!own.signal.aborted) fault.textContent = explain(error);
  }
  if (working.contains(document.activeElement)) form.querySelector(".strong").focus({ preventScroll: true });
  working.hidden = true;
  answer.removeAttribute("aria-busy");
}

function showWhatApplies() {
  for (const part of form.querySelectorAll("[data-when]")) {
    part.hidden = part.disabled = !part.dataset.is.split(" ").includes(form.elements[part.dataset.when].value);
  }
}

/** Whose sheets can vary. If the fight is refused, running it will say why. */
async function listGroups() {
  const { whose } = form.elements;
  if (!whose) return;
  const groups = await ask(...packed("/lab/groups")).catch(() => []);
  whose.replaceChildren(...groups.map((name) => new Option(name, name, false, name === whose.value)));
}

function copySheet(option) {
  for (const [name, value] of Object.entries(option.dataset)) {
    const field = form.elements[name];
    if (field?.type === "checkbox") field.checked = Boolean(value);
    else if (field && (value || !["damage", "type"].includes(name))) field.value = value;
  }
}

async function refresh() {
  await listGroups();
  if (form.checkValidity()) run();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
  const { top } = outcome.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) outcome.scrollIntoView();
});

form.addEventListener("change", ({ target }) => {
  if ("copies" in target.dataset) copySheet(target.selectedOptions[0]);
  showWhatApplies();
  const unchosen = file?.matches(":enabled") && !file.files.length;
  if (!unchosen && target.matches("[type=file], [name=source], [name=fighting]")) refresh();
});

cancel.addEventListener("click", () => call.abort());
// A sheet that lacked something has just been filled in.
afterSending((_form, reply) => reply && refresh());
showWhatApplies();
refresh();
