// Talking to the table.

export const TIMEOUT = 20_000;
const LONGEST_WAIT = 30_000;
// A restart, or a phone that changes rooms, is over before the waits grow.
const PATIENT_TRIES = 20;

/** What every address starts with: nothing, unless the table is served under a sub-path. */
export const ROOT = new URL("../..", import.meta.url).pathname.slice(0, -1);

/** The table answered, and said no: nothing was changed. */
export class Refused extends Error {
  constructor(status, { code, message }) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Fires `heard` at each sign that the table can be reached. */
export const line = new EventTarget();

/** A whole number below 2^48. `crypto.randomUUID` is missing on plain HTTP. */
export function random() {
  return crypto.getRandomValues(new Uint8Array(6)).reduce((sum, byte) => sum * 256 + byte, 0);
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A GET, or with a `body` a POST. Whatever a proxy answers in the table's place is an outcome unknown. */
export async function reach(url, body, options) {
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(url, { method, body: await body, ...options });
  if (!response.headers.has("x-balafre")) throw new Error(response.statusText);
  if (response.ok || response.status === 304) return response;
  const answer = await answerOf(response);
  throw new Refused(response.status, answer.error ?? { message: answer });
}

const answerOf = (response) => (response.headers.get("content-type")?.includes("json") ? response.json() : response.text());

/** Gives text, or the parsed document if the answer is JSON. */
export const exchange = async (url, body, options) => answerOf(await reach(url, body, options));

/** How long to wait, in milliseconds, after so many failures in a row: from `first` up to half a minute. */
export const backOff = (first, failures) => Math.min(LONGEST_WAIT, first * 1.5 ** Math.max(0, failures - PATIENT_TRIES));

/** For reading. Whatever writes goes through a form, and so through `delivery.js`. */
export async function ask(url, body, timeout = TIMEOUT) {
  const answer = await exchange(url, body, { signal: AbortSignal.timeout(timeout) });
  line.dispatchEvent(new Event("heard"));
  return answer;
}

/** What to tell the user about a failed request. */
export function explain(error) {
  return error instanceof Refused ? error.message : document.body.dataset.unreachable;
}
