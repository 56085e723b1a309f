// Talking to the table.

const TIMEOUT = 20_000;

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

/** A GET, or with a `body` a POST. Gives text, or the parsed document if the answer is JSON. */
export async function exchange(url, body, options) {
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(url, { method, body: await body, ...options });
  const json = response.headers.get("content-type")?.includes("json");
  const answer = await (json ? response.json() : response.text());
  if (response.ok) return answer;
  // A gateway's error page says nothing of what the table did.
  if (response.status >= 500 && !answer.error) throw new Error(response.statusText);
  throw new Refused(response.status, answer.error ?? { message: answer });
}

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
