// The service worker is the table's server. A browser runs one for all of a site's tabs, so each is a screen of
// the same table. A new version waits until the last of them has closed, and replaces no file but its own.

import { FILES, SENTENCES } from "./build.js";
import { NotStored, Python } from "./python.js";

const SCOPE = registration.scope;
const CACHE = `balafre ${SCOPE}`;
const VIEWER = `${SCOPE}site/viewer`;
// A browser stops a worker that has had no event for 30 s.
const AWAKE = 15_000;

const network = fetch.bind(self);
const keyOf = (path) => `${SCOPE}${path}?${encodeURIComponent(FILES[path].hash)}`;
const pathOf = (url) => new URL(url).pathname.slice(new URL(SCOPE).pathname.length);
const download = (path) => network(keyOf(path), { integrity: FILES[path].hash, cache: "no-store" });

async function file(path) {
  return (await caches.match(keyOf(path), { cacheName: CACHE })) ?? download(path);
}

// A worker's own requests never reach its `fetch` event, and Pyodide must find its files offline.
self.fetch = (url) => file(pathOf(url));

/** All of a version or nothing, each file checked against its hash. Those that have not changed are kept. */
async function install() {
  const [cache, progress] = [await caches.open(CACHE), new BroadcastChannel(CACHE)];
  const total = Object.values(FILES).reduce((sum, { size }) => sum + size, 0);
  let received = 0;

  async function keep([path, { hash, type }]) {
    if (await cache.match(keyOf(path))) return;
    const [reader, parts] = [(await network(keyOf(path), { cache: "no-store" })).body.getReader(), []];
    for (let part; (part = (await reader.read()).value); parts.push(part)) progress.postMessage({ done: (received += part.length) / total });
    const bytes = await new Blob(parts).arrayBuffer();
    const found = `sha256-${btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))))}`;
    if (found !== hash) throw new Error(`${path} is not of this version`);
    await cache.put(keyOf(path), new Response(bytes, { headers: { "content-type": type } }));
  }

  try {
    await Promise.all(Object.entries(FILES).map(keep));
  } catch (error) {
    progress.postMessage({ fault: error.name === "QuotaExceededError" ? "no-room" : "download" });
    throw error;
  }
}

async function forgetOlderFiles() {
  const [cache, wanted] = [await caches.open(CACHE), new Set([VIEWER, ...Object.keys(FILES).map(keyOf)])];
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
}

// A worker sees no cookie, and cannot tell an installed window from a tab: pages tell it. See `viewer.js`.
let viewer = caches.match(VIEWER, { cacheName: CACHE }).then((kept) => kept?.json() ?? {}, () => ({}));

async function meet(described) {
  const before = viewer;
  viewer = described;
  if (JSON.stringify(await before) === JSON.stringify(described)) return;
  await (await caches.open(CACHE)).put(VIEWER, Response.json(described)).catch(console.warn);
}

let starting, running;

function table() {
  if (running?.failure) starting = running = undefined;
  return (starting ??= Python.start(SCOPE, file).then(
    (python) => (running = python),
    (error) => {
      starting = undefined;
      throw error;
    },
  ));
}

function faultOf(error) {
  console.error(error);
  if (!(error instanceof NotStored)) return "start";
  return error.message === "QuotaExceededError" ? "full" : "refused";
}

async function loadingPage() {
  const page = (await (await file("index.html")).text()).replace('<base href="./">', `<base href="${SCOPE}">`);
  return new Response(page, { headers: { "content-type": "text/html; charset=utf-8" } });
}

async function relay({ request, clientId }) {
  const navigating = request.mode === "navigate";
  // Another site's form may be sent here too.
  if (navigating && request.method !== "GET" && !request.referrer.startsWith(SCOPE)) return Response.redirect(SCOPE, 303);
  if (navigating && request.method === "GET" && (!running || running.failure)) {
    table().catch(() => {});
    return loadingPage();
  }
  const { cookie = "", storage = "", language = "fr" } = await viewer;
  const headers = { ...Object.fromEntries(request.headers), cookie, "accept-language": language, "x-storage": storage };
  const address = `/${pathOf(request.url).replace(/^index\.html$/, "")}${new URL(request.url).search}`;
  try {
    return await (await table()).answer(request, address, headers, clientId);
  } catch (error) {
    if (!(error instanceof NotStored)) throw error;
    const code = faultOf(error);
    const message = SENTENCES[language][code];
    const head = { status: 507, headers: { "x-balafre": "1" } };
    return navigating ? new Response(message, head) : Response.json({ error: { code, message } }, head);
  }
}

/** Each page keeps one such request open, since a hidden page's timers hardly run. */
async function stayAwake() {
  await new Promise((resolve) => setTimeout(resolve, AWAKE));
  await (await table()).backUp();
  return new Response();
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(forgetOlderFiles()));

addEventListener("message", (event) => {
  const answer = (fault) => event.ports[0]?.postMessage(fault);
  event.waitUntil(meet(event.data).then(table).then(() => answer(null), (error) => answer(faultOf(error))));
});

addEventListener("fetch", (event) => {
  if (!event.request.url.startsWith(SCOPE)) return;
  const path = pathOf(event.request.url);
  if (path === "site/awake") event.respondWith(stayAwake());
  else event.respondWith(Object.hasOwn(FILES, path) && path !== "index.html" ? file(path) : relay(event));
});
