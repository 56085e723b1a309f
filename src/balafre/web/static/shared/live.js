// Keeping a screen up to date. A view always comes whole: with the stream's event, or fetched when it says so.

import { Refused, TIMEOUT, backOff, line, reach } from "./net.js";

// In milliseconds. The table greets a stream at once, and then beats every ten seconds.
const GREETING = 3_000;
const SILENCE = 25_000;
const POLL = 1_500;
const GRACE = 2_000;
const RETRY_STREAM = 20_000;
// The page itself explains these.
const FILE_FAULTS = ["campaign-damaged", "not-a-campaign", "campaign-missing", "file-missing"];
const explainedByThePage = ({ status, code }) => [401, 403, 409].includes(status) || FILE_FAULTS.includes(code);

/**
 * Calls `show` with the HTML of `view()` whenever the stream at `events` says that it changed, and whenever the
 * stream may have missed something. While no stream is heard, as behind a proxy that holds it back, it polls;
 * while the table itself is silent, it only polls, and less and less often.
 * Returns a function that fetches the view at once, and resolves when the screen is fresh.
 */
export function follow(events, view, show) {
  const banner = document.getElementById("stale");
  const lost = banner.textContent;
  let stream, alarm, poller, warning, running, again, tag;
  let [polling, pushes, failures, brokenStreams] = [false, 0, 0, 0];

  function setStale(state, message = lost) {
    clearTimeout(warning);
    warning = undefined;
    banner.textContent = message;
    banner.hidden = !state;
    document.body.classList.toggle("stale", state);
  }

  async function fetchOnce() {
    const [url, before] = [view(), pushes];
    const headers = polling && tag ? { "if-none-match": tag } : {};
    const response = await reach(url, undefined, { headers, signal: AbortSignal.timeout(TIMEOUT) });
    const html = await response.text();
    line.dispatchEvent(new Event("heard"));
    // What the stream brought meanwhile may be newer, or older.
    if (pushes !== before) again = true;
    else if (url === view() && response.ok) {
      tag = response.headers.get("etag");
      show(html);
    }
  }

  async function fetchView() {
    clearTimeout(poller);
    do {
      again = false;
      try {
        await fetchOnce();
        setStale(false);
        if (failures) connect();
        failures = 0;
      } catch (error) {
        const refused = error instanceof Refused;
        if (refused && explainedByThePage(error)) location.reload();
        warning ??= setTimeout(() => setStale(true, refused && error.status === 503 ? error.message : lost), GRACE);
        disconnect();
        failures += 1;
        polling = true;
      }
    } while (again);
    running = undefined;
    if (polling && !document.hidden) poller = setTimeout(refresh, backOff(POLL, failures));
  }

  function refresh() {
    again = true;
    return (running ??= fetchView());
  }

  /** Unless the stream is heard within that time, poll, and try another after `pause`. */
  function expect(delay, pause) {
    clearTimeout(alarm);
    alarm = setTimeout(() => {
      disconnect();
      polling = true;
      alarm = setTimeout(connect, pause);
      refresh();
    }, delay);
  }

  function heard({ type, data }) {
    expect(SILENCE, 0);
    const missed = polling;
    [polling, brokenStreams] = [false, 0];
    clearTimeout(poller);
    if (data?.startsWith("<")) {
      pushes += 1;
      tag = undefined;
      show(data);
      setStale(false);
    } else if (type === "change" || missed) refresh();
  }

  function disconnect() {
    stream?.close();
    clearTimeout(alarm);
  }

  // A hidden tab lets go of its stream: browsers allow only six connections to a host.
  function connect() {
    disconnect();
    if (document.hidden) return clearTimeout(poller);
    stream = new EventSource(events);
    stream.addEventListener("change", heard);
    stream.addEventListener("beat", heard);
    stream.addEventListener("error", () => expect(0, backOff(POLL, (brokenStreams += 1))));
    expect(GREETING, RETRY_STREAM);
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", () => expect(0, POLL));
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  addEventListener("pagehide", () => stream?.close());
  // Whatever else has reached the table ends a long wait.
  line.addEventListener("heard", () => failures && !running && refresh());
  connect();
  return () => {
    tag = undefined;
    return refresh();
  };
}
