// Keeping a screen up to date. A view always comes whole: with the stream's event, or fetched when it rings.

import { Refused, ask } from "./net.js";

// In milliseconds. The table greets a stream at once, and then beats every ten seconds.
const GREETING = 3_000;
const SILENCE = 25_000;
const POLL = 1_500;
const GRACE = 2_000;
const RETRY_STREAM = 20_000;
// The page itself explains these.
const FILE_FAULTS = ["campaign-damaged", "not-a-campaign", "campaign-missing", "file-missing"];

/**
 * Calls `show` with the HTML of `view()` whenever the stream at `events` rings, and whenever the stream may
 * have missed something. While no stream is heard, as behind a proxy that holds it back, it polls.
 * Returns a function that fetches the view at once, and resolves when the screen is fresh.
 */
export function follow(events, view, show) {
  const banner = document.getElementById("stale");
  const lost = banner.textContent;
  let stream, alarm, poller, warning, running, again, polled;
  let pushes = 0;

  function setStale(state, message = lost) {
    clearTimeout(warning);
    warning = undefined;
    banner.textContent = message;
    banner.hidden = !state;
    document.body.classList.toggle("stale", state);
  }

  function stale(message) {
    warning ??= setTimeout(() => setStale(true, message), GRACE);
  }

  async function fetchView() {
    do {
      again = false;
      const [url, before, forced] = [view(), pushes, !poller];
      try {
        const html = await ask(url);
        // What the stream brought meanwhile may be newer, or older.
        if (pushes !== before) again = true;
        else if (url === view() && (forced || html !== polled)) show((polled = html));
        setStale(false);
      } catch (error) {
        const refused = error instanceof Refused;
        if (refused && ([401, 409].includes(error.status) || FILE_FAULTS.includes(error.code))) location.reload();
        stale(refused && error.status === 503 ? error.message : lost);
        poll();
      }
    } while (again);
    running = undefined;
  }

  function refresh() {
    again = true;
    return (running ??= fetchView());
  }

  function poll() {
    poller ??= setInterval(() => running ?? refresh(), POLL);
  }

  function stopPolling() {
    clearInterval(poller);
    poller = undefined;
  }

  /** Unless the stream is heard within that time, poll, and try another after `pause`. */
  function expect(delay, pause) {
    clearTimeout(alarm);
    alarm = setTimeout(() => {
      stream.close();
      poll();
      refresh();
      alarm = setTimeout(connect, pause);
    }, delay);
  }

  function heard({ type, data }) {
    expect(SILENCE, 0);
    const missed = poller;
    stopPolling();
    if (data?.startsWith("<")) {
      pushes += 1;
      show((polled = data));
      setStale(false);
    } else if (type === "change" || missed) refresh();
  }

  // A hidden tab lets go of its stream: browsers allow only six connections to a host.
  function connect() {
    stream?.close();
    clearTimeout(alarm);
    if (document.hidden) return stopPolling();
    stream = new EventSource(events);
    stream.addEventListener("change", heard);
    stream.addEventListener("beat", heard);
    stream.addEventListener("error", () => expect(0, POLL));
    expect(GREETING, RETRY_STREAM);
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", () => expect(0, POLL));
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  addEventListener("pagehide", () => stream?.close());
  connect();
  return () => {
    polled = undefined;
    return refresh();
  };
}
