// <lab-badge encounter="…">: that encounter's danger for the party as it stands, and a link to balance it.
// Its content is in a shadow root, which a refresh of the page leaves alone.

import { ROOT } from "../shared/net.js";

const SETTLE = 1_200;
// Those on screen. Nothing is worked out for a list that is folded away.
const badges = new Set();
let known, timer, running, outdated;

function link(kind, href, text) {
  return Object.assign(document.createElement("a"), { className: kind, href, textContent: text });
}

function draw(badge) {
  const name = badge.getAttribute("encounter");
  const told = known?.find(({ encounter }) => encounter === name);
  const row = badge.shadowRoot.lastChild;
  row.ariaBusy = Boolean(running || outdated);
  const drawn = JSON.stringify(told);
  if (badge.drawn === drawn) return;
  badge.drawn = drawn;
  if (!told) return row.replaceChildren();
  const address = (ask) => `${ROOT}/lab?${new URLSearchParams({ ask, encounter: name })}`;
  const danger = link(`danger ${told.level}`, address("danger"), told.text);
  danger.title = told.meaning;
  row.replaceChildren(danger, link("balance", address("balance"), told.balance));
}

/** What is known comes at once; the rest is then waited for. One request serves every badge. */
async function refresh() {
  if (running || !badges.size || document.hidden) return;
  [running, outdated] = [true, false];
  try {
    for (let wait = ""; !outdated; wait = "on") {
      const response = await fetch(`${ROOT}/lab/dangers?${new URLSearchParams({ campaign: document.body.dataset.campaign, wait })}`);
      if (!response.ok) break;
      const { dangers, pending } = await response.json();
      // A figure that is being worked out again stays, faded, until the new one comes.
      known = dangers.map((told) => (told.level === "pending" && known?.find(({ encounter }) => encounter === told.encounter)) || told);
      if (!pending) break;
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
    static observedAttributes = ["encounter"];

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
