// Help with filling a form in: ready-made values, rows that come and go, offers that can be declined.

const root = document.documentElement;
const DECLINED = `balafre-declined-${document.body.dataset.campaign}`;
const remembered = (field) => `balafre-${field.name}-${document.body.dataset.campaign}`;

function fill(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements[name];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
  }
  const fold = form.closest("details");
  if (fold) {
    fold.open = true;
    form.scrollIntoView({ block: "nearest" });
  }
  const first = [...form.elements].find((field) => field.name in values);
  first.dispatchEvent(new Event("input", { bubbles: true }));
  if (!first.value) first.focus();
}

function addRow(rows) {
  const list = rows.querySelector("ul");
  list.append(rows.querySelector("template").content.cloneNode(true));
  list.lastElementChild.querySelector("input").focus();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { dataset } = button;
  if (dataset.fill) fill(button.form, JSON.parse(dataset.fill));
  if ("addRow" in dataset) addRow(button.closest(".rows"));
  if ("dropRow" in dataset) {
    button.closest(".rows").querySelector("[data-add-row]").focus();
    button.closest("li").remove();
  }
  if (dataset.shows) {
    const part = document.getElementById(dataset.shows);
    part.hidden = !part.hidden;
    button.setAttribute("aria-expanded", !part.hidden);
  }
  if (dataset.decline) localStorage.setItem(DECLINED, (root.dataset.declined = dataset.decline));
});

// In a column of numbers, Enter goes on to the next rather than sending them half typed.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-leads-on]")) return;
  event.preventDefault();
  const fields = [...event.target.form.querySelectorAll("input:not([type=hidden])")];
  const next = fields[fields.indexOf(event.target) + 1];
  next.focus();
  next.select();
});

/** Of a form's lists of locations, one for each body, keeps that of the body which the chosen one has. */
export function listLocations(form) {
  const lists = [...form.querySelectorAll("[data-body]")];
  const body = form.querySelector("[data-has]:checked")?.dataset.has ?? lists[0]?.dataset.body;
  for (const list of lists) list.hidden = list.control.disabled = list.dataset.body !== body;
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-remembered]")) localStorage.setItem(remembered(target), target.value);
  if (target.querySelector("[data-has]")) listLocations(target.form);
});

/** A field marked `data-remembered` starts as this browser last left it, in this campaign. */
export function recall(scope) {
  for (const field of scope.querySelectorAll("[data-remembered]")) field.value = localStorage.getItem(remembered(field)) ?? "";
}

root.dataset.declined = localStorage.getItem(DECLINED) ?? "";
