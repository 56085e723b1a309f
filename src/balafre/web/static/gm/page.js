// The GM's screen: keeping its parts fresh, and in step with one another.

import "../shared/bestiary.js";
import * as blow from "./blow.js";
import { dialog } from "../shared/dialogs.js";
import * as fitting from "./fitting.js";
import { afterSending, beforeTelling } from "../shared/forms.js";
import { follow } from "../shared/live.js";
import * as log from "./log.js";
import { update } from "../shared/morph.js";
import * as ordering from "./ordering.js";
import { preview } from "../shared/previews.js";
import { choose, chosen, members, onChoose, reconcile, setSeveral, step } from "./selection.js";
import { listen } from "./shortcuts.js";
import { ROOT, pause } from "../shared/net.js";

const BLINK = 120;
const byId = (id) => document.getElementById(id);
const clock = () => ({ ...byId("clock").dataset });
const shows = (entry) => Number(clock().seen) >= entry;
const query = () => new URLSearchParams(chosen.map((key) => ["who", key]));
/** The pieces that need not be sent again unless they have changed. An address has room for only so many. */
const known = () => [...document.querySelectorAll("[data-checksum]")].slice(0, 300).map((piece) => piece.dataset.checksum).join(".");
const refresh = follow(`${ROOT}/gm/events`, () => `${ROOT}/gm/view?${query()}&log=${log.length}&known=${known()}`, show);
const smoothly = (element, block) => element.scrollIntoView({ behavior: "smooth", block });
/** Settled once the screen shows whoever is chosen. */
let catchingUp = null;
/** Whether the GM has chosen someone since the last press, without waiting for the table. */
let ahead = false;
let markedAtPress;

/** For another campaign. Asking twice would start the load again, and a tap meanwhile would be lost. */
function leave() {
  if (!document.body.inert) location.replace(`${ROOT}/`);
  document.body.inert = true;
}

function show(html) {
  const [before, at] = [clock(), blow.form.elements.at.value];
  update(html);
  const { campaign, seen, marked, moment } = clock();
  if (campaign !== document.body.dataset.campaign) return leave();
  const [changed, lost] = [seen !== before.seen, reconcile()];
  document.body.classList.toggle("deserted", !members().length);
  document.querySelector(".stage").classList.toggle("calm", moment !== "fighting");
  ordering.paint();
  fitting.watch();
  log.refill();
  if (marked !== before.marked && !blow.narrow.matches) members("[aria-current]")[0]?.scrollIntoView({ block: "nearest" });
  blow.aimAt(chosen);
  // A blow meant for someone who has left must not fall on whoever is chosen next.
  if (lost) blow.clear();
  if (changed || lost || at !== blow.form.elements.at.value) blow.changed();
  else blow.paint();
  if (changed) dialog.querySelectorAll("form[data-preview]").forEach((form) => preview(form));
  document.dispatchEvent(new CustomEvent("balafre:fresh", { detail: { changed } }));
}

onChoose(async (how) => {
  if (how) ahead = true;
  document.querySelector(".stage").scrollTop = 0;
  history.replaceState(null, "", `${ROOT}/?${query()}`);
  blow.aimAt(chosen, Boolean(how));
  blow.changed();
  if (how) blow.form.dispatchEvent(new Event("targeted"));
  if (how === "tap" && blow.attacking()) blow.focusDamage();
  const mine = (catchingUp = refresh());
  await mine;
  if (catchingUp === mine) catchingUp = null;
  if (how !== "tap") return;
  const aiming = blow.attacking() && chosen.length === 1 && !friendOfMarked();
  if (blow.narrow.matches) smoothly(aiming ? blow.form : byId("subject"), "start");
  else if (aiming) smoothly(byId("strike"), "nearest");
});

/** Someone of the marked one's own side is more often chosen for care than for a blow. */
function friendOfMarked() {
  const { marked } = clock();
  return blow.form.elements.attacker.value === marked && blow.targetsAreFriendsOf(marked);
}

function backToCast() {
  if (blow.narrow.matches) scrollTo({ top: 0, behavior: "smooth" });
}

/** The marked one's sheet comes up, and no target lingers from the go before. */
async function followMarker(cleared) {
  const { marked } = clock();
  if (!marked || ahead) return;
  if (!cleared) blow.clear();
  await choose([marked]);
  if (blow.narrow.matches) smoothly(members("[aria-current]")[0], "center");
}

/** A blow in the making belongs to the go in which it was begun. */
document.addEventListener("submit", ({ submitter }) => {
  [ahead, markedAtPress] = [false, clock().marked];
  if (!submitter?.matches("#next, #give-go, #end-fight, [data-starts]")) return;
  blow.clear();
  blow.changed();
});

// On a quick network the words, the emptied form and the fresh screen then make one frame, not two.
beforeTelling(({ entry }) => {
  if (!entry || shows(entry)) return undefined;
  const fresh = new Promise((resolve) => document.addEventListener("balafre:fresh", resolve, { once: true }));
  return Promise.race([fresh, refresh(), pause(BLINK)]);
});

afterSending(async (form, reply, submitter) => {
  if (!reply) return refresh();
  if (reply.entry) log.showLatest();
  setSeveral(false);
  if (form === blow.form) {
    blow.clear();
    backToCast();
    form.dispatchEvent(new Event("played"));
    if (chosen.length > 1) return choose(chosen.slice(0, 1));
    blow.changed();
  }
  if (form.id === "note") {
    form.reset();
    document.activeElement.blur();
  }
  if (submitter?.matches("#end-fight, [data-starts]") && !ahead) return choose([]);
  if (reply.select) return choose([String(reply.select)]);
  if (!shows(reply.entry)) await refresh();
  const passed = submitter?.matches("#next, #give-go");
  if (passed || submitter?.matches("#end-turn") || clock().marked !== markedAtPress) await followMarker(passed);
});

document.addEventListener("click", ({ target }) => {
  const attackers = target.closest("[data-attack-with]")?.dataset.attackWith;
  if (!attackers) return;
  blow.attackWith(attackers.split(","));
  setSeveral(false);
  blow.changed();
  backToCast();
});

log.onOlder(refresh);
fitting.watch();
blow.aimAt(chosen, true);
blow.changed();
listen({
  form: blow.form,
  pending: () => catchingUp,
  immediate: {
    j: () => step(1),
    k: () => step(-1),
    "shift+j": () => ordering.nudge(chosen, 1),
    "shift+k": () => ordering.nudge(chosen, -1),
    "shift+arrowdown": () => ordering.nudge(chosen, 1),
    "shift+arrowup": () => ordering.nudge(chosen, -1),
  },
});
