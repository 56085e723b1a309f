// <lab-badge>: the danger of an `encounter`, with a link to balance it; of a `count` of a `creature`; or of the
// fight that a `ticket` stands for. Its content is in a shadow root, which a refresh of the page leaves alone.

import { ROOT } from "../shared/net.js";
import "./glance.js";

const SETTLE = 1_200;
// Those on screen. Nothing is worked out for a list that is folded away.
const badges = new Set();
const known = new Map();
let timer, running, outdated;

function subjectOf(badge) {
  const kind = ["encounter", "creature", "ticket"].find((each) => badge.hasAttribute(each));
  return [kind, ...(kind === "creature" ? [badge.getAttribute("count")] : []), badge.getAttribute(kind)].join(":");
}

function draw(badge) {
  const told = known.get(subjectOf(badge));
  const row = badge.shadowRoot.lastChild;
  row.ariaBusy = Boolean(running || outdated);
  const drawn = JSON.stringify(told);
  if (badge.drawn === drawn) return;
  badge.drawn = drawn;
  if (!told) return row.replaceChildren();
  const danger = { className: `danger ${told.level}`, textContent: told.text, title: told.meaning };
  const link = (ask, parts) => Object.assign(document.createElement("a"), parts, { href: `${ROOT}/lab?ask=${ask}&${told.query}` });
  if (!badge.hasAttribute("encounter")) row.replaceChildren(Object.assign(document.createElement("b"), danger));
  else row.replaceChildren(link("danger", danger), link("balance", { className: "balance", textContent: told.balance }));
}

/** What is known comes at once; the rest is then waited for. One request serves every badge. */
async function refresh() {
  if (running || !badges.size || document.hidden) return;
  [running, outdated] = [true, false];
  try {
    for (let wait = ""; !outdated; wait = "on") {
      const query = new URLSearchParams({ campaign: document.body.dataset.campaign, wait });
      for (const subject of new Set([...badges].map(subjectOf))) query.append("about", subject);
      const response = await fetch(`${ROOT}/lab/dangers?${query}`);
      if (!response.ok) break;
      const dangers = Object.entries(await response.json());
      // A figure that is being worked out again stays, faded, until the new one comes.
      for (const [subject, told] of dangers) if (told.level !== "pending" || !known.has(subject)) known.set(subject, told);
      if (dangers.every(([, told]) => told.level !== "pending")) break;
      badges.forEach(draw);
    }
  } catch {
    // The page itself says that the table cannot be reached, and is refreshed once it can.
  }
  running = false;
  badges.forEach(draw);
  if (outdated) refreshIn(SETTLE);
}

function refreshIn(delay) {
  outdated = true;
  clearTimeout(timer);
  timer = setTimeout(refresh, delay);
}

const sight = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) badges[isIntersecting ? "add" : "delete"](target);
  badges.forEach(draw);
  if (changes.some(({ isIntersecting }) => isIntersecting)) refreshIn(0);
});

customElements.define(
  "lab-badge",
  class extends HTMLElement {
    static observedAttributes = ["encounter", "creature", "count", "ticket"];

    constructor() {
      super();
      const style = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${ROOT}/static/lab/badge.css` });
      this.attachShadow({ mode: "open" }).append(style, document.createElement("span"));
    }

    connectedCallback() {
      draw(this);
      sight.observe(this);
    }

    disconnectedCallback() {
      sight.unobserve(this);
      badges.delete(this);
    }

    attributeChangedCallback() {
      draw(this);
      if (badges.has(this)) refreshIn(0);
    }
  },
);

document.addEventListener("balafre:fresh", ({ detail }) => detail.changed && refreshIn(SETTLE));
document.addEventListener("visibilitychange", () => outdated && refresh());
