// Asking the lab. A new question, or the Cancel button, hangs up on the last one, which stops its work.

import { afterSending } from "../shared/forms.js";
import { scenarioFile } from "./file.js";
import { fieldsOf, remember, restore, showWhatApplies } from "./form.js";
import { answerTo } from "./replies.js";
import { ask, explain, ROOT } from "../shared/net.js";

const [form, outcome, gauge, answer, working, fault, said] = ["question", "outcome", "gauge", "answer", "working", "fault", "said"].map(
  (id) => document.getElementById(id),
);
const [status, progress, cancel] = working.children;
const file = form.querySelector("[type=file]");
const readFile = file && scenarioFile(file);
let call;

/** The address and body of a request about the question as it stands. */
async function packed(path) {
  const fields = fieldsOf(form);
  fields.set("campaign", document.body.dataset.campaign);
  return [`${path}?${fields}`, file?.matches(":enabled") ? await readFile() : ""];
}

function showNews(reply) {
  if (reply.gauge) gauge.innerHTML = reply.gauge;
  if (!reply.status) return;
  working.hidden = false;
  status.textContent = reply.status;
  if (reply.done) progress.value = reply.done;
  else progress.removeAttribute("value");
}

function tell(sentence, aloud = false) {
  said.textContent = sentence;
  said.classList.toggle("notice", aloud);
}

/** Fills the lists of fighters. If the fight is refused, running it will say why. */
async function listGroups(signal) {
  const lists = form.querySelectorAll("[data-lists]");
  const groups = lists.length && (await ask(...(await packed(`${ROOT}/lab/groups`))).catch(() => null));
  signal.throwIfAborted();
  for (const list of groups ? lists : []) {
    const wanted = list.value || new URLSearchParams(location.search).get(list.name);
    const names = groups[list.dataset.lists];
    if (names.join("\n") === [...list.options].map(({ value }) => value).join("\n")) continue;
    list.replaceChildren(...names.map((name) => new Option(name, name, false, name === wanted)));
  }
}

/** The answer on show is always that of the form as it stands, or there is none. */
async function run() {
  call?.abort();
  const own = (call = new AbortController());
  fault.textContent = gauge.textContent = "";
  tell(said.dataset.working);
  answer.setAttribute("aria-busy", "true");
  answer.inert = true;
  try {
    const whole = form.checkValidity() && !(file?.matches(":enabled") && !file.files.length);
    if (whole) await listGroups(own.signal);
    answer.innerHTML = whole ? await answerTo(...(await packed(`${ROOT}/lab/run`)), own.signal, showNews) : "";
    tell(answer.querySelector("[data-told]")?.textContent ?? "");
  } catch (error) {
    if (call !== own) return;
    answer.textContent = gauge.textContent = "";
    tell(own.signal.aborted ? said.dataset.cancelled : "", own.signal.aborted);
    if (!own.signal.aborted) fault.textContent = explain(error);
  }
  call = undefined;
  if (working.contains(document.activeElement)) form.querySelector(".strong").focus({ preventScroll: true });
  working.hidden = true;
  answer.removeAttribute("aria-busy");
  answer.inert = false;
}

function copySheet(option) {
  for (const [name, value] of Object.entries(option.dataset)) {
    const field = form.elements[name];
    if (field?.type === "checkbox") field.checked = Boolean(value);
    else if (field && (value || !["damage", "type"].includes(name))) field.value = value;
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  remember(form);
  if (file?.matches(":enabled") && !file.files.length) return file.click();
  run();
  const { top } = outcome.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) outcome.scrollIntoView();
});

form.addEventListener("change", ({ target }) => {
  if ("copies" in target.dataset) copySheet(target.selectedOptions[0]);
  showWhatApplies(form);
  remember(form);
  if (["encounter", "join"].includes(target.name)) location.reload();
  else run();
});

// Once the encounter is resized, the same question comes back, with the same dice.
answer.addEventListener("submit", ({ target }) => {
  const back = new URLSearchParams(location.search);
  back.set("seed", target.dataset.seed);
  target.elements.back.value = back;
});

cancel.addEventListener("click", () => call.abort());
// A sheet that lacked something has just been filled in.
afterSending((_form, reply) => reply && run());
// The Back button may bring this page back as it was left, after the fight has moved on.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
restore(form);
run();
