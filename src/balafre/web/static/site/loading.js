// The first page: it installs the service worker, shows how far that is, and gives way to the table.

import { introduction, language } from "./viewer.js";

const bar = document.querySelector("progress");

function show(state) {
  for (const sentence of document.querySelectorAll("[data-state]")) sentence.hidden = sentence.dataset.state !== state;
  bar.hidden = !["downloading", "starting"].includes(state);
  if (state === "starting") bar.removeAttribute("value");
}

/** Resolves to the worker, or else to a fault. */
async function installed() {
  const known = await navigator.serviceWorker.getRegistration(document.baseURI);
  if (known?.active && known.scope === document.baseURI) return known.active;
  show("downloading");
  let fault = "download";
  new BroadcastChannel(`balafre ${document.baseURI}`).onmessage = ({ data }) => {
    if (data.fault) fault = data.fault;
    else bar.value = data.done;
  };
  const registration = await navigator.serviceWorker.register("worker.js", { type: "module", updateViaCache: "none" });
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return worker.state === "activated" ? worker : fault;
}

/** A script that did not arrive and one that cannot run are the same error. */
async function faultOf({ name }) {
  if (["SecurityError", "NotSupportedError"].includes(name)) return "refused";
  return fetch("worker.js", { cache: "no-store" }).then(({ ok }) => (ok ? "unsupported" : "download"), () => "download");
}

async function start() {
  if (!isSecureContext) return "insecure";
  if (!navigator.serviceWorker) return "unsupported";
  const [worker, introduce] = await Promise.all([installed().catch(faultOf), introduction()]);
  if (typeof worker === "string") return worker;
  show("starting");
  return introduce(worker);
}

document.documentElement.lang = language();
start().then((fault) => (fault ? show(fault) : location.reload()));
