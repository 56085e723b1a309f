// Talking to the table.

const TIMEOUT = 20_000;

/** The table answered, and said no: nothing was changed. */
export class Refused extends Error {
  constructor(status, { code, message }) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** A whole number below 2^48. `crypto.randomUUID` is missing on plain HTTP. */
export function random() {
  return crypto.getRandomValues(new Uint8Array(6)).reduce((sum, byte) => sum * 256 + byte, 0);
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A GET, or with a `body` a POST. Gives text, or the parsed document if the answer is JSON. */
export async function ask(url, body, timeout = TIMEOUT) {
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(url, { method, body: await body, signal: AbortSignal.timeout(timeout) });
  const json = response.headers.get("content-type")?.includes("json");
  const answer = await (json ? response.json() : response.text());
  if (!response.ok) throw new Refused(response.status, json ? answer.error : { message: answer });
  return answer;
}

/** What to tell the user about a failed `ask`. */
export function explain(error) {
  return error instanceof Refused ? error.message : document.body.dataset.unreachable;
}
