// The lab's form lives in the page's address, so that a reload, the Back button and the other questions keep it.

// The file is chosen anew on each page, and the others say what the form is, not what was chosen in it.
const kept = (name) => name && !["source", "fighting", "ask"].includes(name) && !name.startsWith("was.");
const ticks = (form) => [...form.querySelectorAll("[name=fighting]")];
const isTick = (field) => field.type === "checkbox";
const inUse = (form) => [...form.elements].filter((field) => kept(field.name) && field.matches(":enabled"));

function isUntouched(field) {
  if (isTick(field)) return field.checked === field.defaultChecked;
  if (!field.options) return field.value === field.defaultValue;
  return field.selectedIndex === Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
}

export function showWhatApplies(form) {
  for (const part of form.querySelectorAll("[data-when]")) {
    part.hidden = part.disabled = !part.dataset.is.split(" ").includes(form.elements[part.dataset.when].value);
    if (part.hidden && part.selected) part.parentElement.value = "";
  }
}

/** What a request sends. Fighters are told by who is `absent`. */
export function fieldsOf(form) {
  const fields = new URLSearchParams(new FormData(form));
  fields.delete("fighting");
  fields.set("absent", ticks(form).filter((tick) => !tick.checked).map((tick) => tick.value));
  return fields;
}

/** Whatever differs from the blank form goes into the address, beside what other questions left there. */
export function remember(form) {
  const [query, sent] = [new URLSearchParams(location.search), fieldsOf(form)];
  const listed = ticks(form).map((tick) => tick.value);
  const unlisted = (query.get("absent") ?? "").split(",").filter((id) => !listed.includes(id));
  sent.set("absent", [...unlisted, sent.get("absent")].filter(Boolean));
  // What was once chosen stays, even where it is this question's default: it may not be another's.
  const changed = inUse(form).filter((field) => !isUntouched(field) || query.has(field.name)).map((field) => field.name);
  for (const { name } of form.elements) if (kept(name)) query.delete(name);
  query.delete("absent");
  for (const name of new Set(["ask", "advanced", "absent", "encounter", ...changed])) {
    if (name === "absent" ? !sent.get(name) : !form.elements[name]) continue;
    query.delete(name);
    for (const value of sent.has(name) ? sent.getAll(name) : [""]) query.append(name, value);
  }
  history.replaceState(null, "", `?${query}`);
  linkQuestions(query);
}

function linkQuestions(query) {
  for (const link of document.querySelectorAll(".questions a")) {
    const [own, sent] = [new URL(link.href).searchParams, new URLSearchParams(query)];
    sent.set("ask", own.get("ask"));
    if (link.matches(".advanced") ? own.has("advanced") : document.querySelector("[name=advanced]")) sent.set("advanced", "on");
    else sent.delete("advanced");
    link.search = sent;
  }
}

export function restore(form) {
  const query = new URLSearchParams(location.search);
  const absent = (query.get("absent") ?? "").split(",");
  for (const tick of ticks(form)) tick.checked = !absent.includes(tick.value);
  // A choice shows other fields, which are then filled in their turn.
  const done = new Set();
  for (let field; showWhatApplies(form), (field = inUse(form).find((each) => query.has(each.name) && !done.has(each))); ) {
    const values = query.getAll(field.name);
    if (isTick(field)) field.checked = values.includes(field.value);
    else if (!field.options || [...field.options].some(({ value }) => value === values[0])) field.value = values[0];
    if (field.name !== "seed" && !isUntouched(field)) field.closest("details")?.setAttribute("open", "");
    done.add(field);
  }
  linkQuestions(query);
}
