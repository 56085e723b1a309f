// Keeping a screen up to date. The event stream only rings; the view is always fetched whole.

import { Refused, ask } from "./net.js";

const SILENCE = 25_000;
const RETRY = 1_500;
const GRACE = 2_000;

/**
 * Calls `show` with the HTML at `view()` whenever the stream at `events` rings, and whenever the stream may
 * have missed something. Returns a function that does so at once, and resolves when the screen is fresh.
 */
export function follow(events, view, show) {
  const banner = document.getElementById("stale");
  let stream, alarm, warning, running, again;

  function stale() {
    warning ??= setTimeout(() => setStale(true), GRACE);
    expect(RETRY);
  }

  function setStale(state) {
    clearTimeout(warning);
    warning = undefined;
    banner.hidden = !state;
    document.body.classList.toggle("stale", state);
  }

  /** Unless something is heard within that time, start again. */
  function expect(delay) {
    clearTimeout(alarm);
    alarm = setTimeout(() => {
      stale();
      connect();
    }, delay);
  }

  async function fetchView() {
    do {
      again = false;
      const url = view();
      try {
        const html = await ask(url);
        if (url === view()) show(html);
        if (stream?.readyState === EventSource.OPEN) setStale(false);
      } catch (error) {
        // The page itself explains a revoked link, or a campaign that has left the table.
        if (error instanceof Refused && [401, 409].includes(error.status)) location.reload();
        stale();
      }
    } while (again);
    running = undefined;
  }

  function refresh() {
    again = true;
    return (running ??= fetchView());
  }

  // A hidden tab lets go of its stream: browsers allow only six connections to a host.
  function connect() {
    stream?.close();
    clearTimeout(alarm);
    if (document.hidden) return;
    stream = new EventSource(events);
    stream.addEventListener("change", () => {
      expect(SILENCE);
      refresh();
    });
    stream.addEventListener("beat", () => expect(SILENCE));
    stream.addEventListener("error", () => {
      stream.close();
      stale();
      refresh();
    });
    expect(4 * RETRY);
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", stale);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  addEventListener("pagehide", () => stream?.close());
  connect();
  return refresh;
}
