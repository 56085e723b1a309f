// The figure, as a way to pick a blow's location.

const body = document.getElementById("body");
const parts = () => [...body.querySelectorAll(".part")];

export function markPart(at) {
  const all = parts();
  const stop = all.find((part) => part === document.activeElement) ?? all[0];
  for (const part of all) {
    part.setAttribute("aria-pressed", part.dataset.at === at);
    part.tabIndex = part === stop ? 0 : -1;
  }
}

/** While the attacker aims, each part's chance takes the place of its PV or wounds. */
export function showChances(chances) {
  for (const part of parts()) {
    const [chance, shown] = [chances.get(part.dataset.at), part.querySelector(".chance")];
    if (chance === shown?.textContent) continue;
    shown?.remove();
    if (!chance) continue;
    const name = part.querySelector(".name");
    const line = Object.assign(name.cloneNode(), { textContent: chance });
    line.setAttribute("class", "chance");
    line.setAttribute("dy", "1.15em");
    name.after(line);
  }
}

/** `callback(location, tapped)` */
export function onPick(callback) {
  body.addEventListener("click", ({ target }) => {
    const part = target.closest(".part");
    if (part) callback(part.dataset.at, true);
  });
  body.addEventListener("keydown", (event) => {
    const all = parts();
    const index = all.indexOf(event.target);
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (index < 0 || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!step) return callback(event.target.dataset.at, false);
    const next = all.at((index + step) % all.length);
    for (const part of all) part.tabIndex = part === next ? 0 : -1;
    next.focus();
  });
}
