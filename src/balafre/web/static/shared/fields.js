// What a form sends.

import { random } from "./net.js";

const seeds = new WeakMap();
const contents = new WeakMap();

/** A form keeps its dice from its first preview until it is played, told to roll again, or given a seed. */
export const reseed = (form, seed) => (seed === undefined ? seeds.delete(form) : seeds.set(form, seed));

/** The address and body of a request. With `data-upload`, the body is the file or the pasted text. */
export function packed(form, url, submitter, more = {}) {
  const fields = new URLSearchParams([...new FormData(form), ...Object.entries(more)]);
  if (submitter?.name) fields.set(submitter.name, submitter.value);
  fields.set("campaign", document.body.dataset.campaign);
  if (form.dataset.preview) {
    if (!seeds.has(form)) seeds.set(form, random());
    fields.set("seed", seeds.get(form));
  }
  if (!("upload" in form.dataset)) return [url, fields];
  const [file] = form.querySelector("[type=file]").files;
  if (!file) return [`${url}?${fields}`, form.querySelector("textarea")?.value ?? ""];
  fields.set("filename", file.name);
  // Read once, so that what is sent is what was previewed, even if the file is saved again meanwhile.
  if (!contents.has(file)) contents.set(file, file.arrayBuffer());
  return [`${url}?${fields}`, contents.get(file)];
}

// Choosing the same file again, once mended, must count as a change.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[type=file]") || !target.value) return;
  target.value = "";
  target.dispatchEvent(new Event("input", { bubbles: true }));
});

// The last thing given counts: a file, or pasted cells.
document.addEventListener(
  "input",
  ({ target }) => {
    if (!target.form || !("upload" in target.form.dataset) || !target.matches("[type=file], textarea")) return;
    for (const other of target.form.querySelectorAll("[type=file], textarea")) {
      if (other !== target) other.value = "";
    }
  },
  true,
);
