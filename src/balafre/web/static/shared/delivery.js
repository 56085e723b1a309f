// Getting a request to the table, and learning what became of it whatever happens on the way.
//
// Each request has a name, under which the table carries it out once. When no reply comes, the screen asks
// for its fate. Asking with a POST withdraws a request that has not arrived, so the answer is final.

import { Refused, backOff, exchange, line, pause, random, ROOT } from "./net.js";

const RETRIES = [300, 900];
const POLL = 700;
const ENQUIRY = 4_000;
const LATE = { form: 8_000, file: 120_000 };
const SILENCE = 20_000;
const READING = 2_000;
const BASE = ROOT + (location.pathname.slice(ROOT.length).match(/^\/p\/[^/]+/)?.[0] ?? "/gm");
const KEPT = `balafre-unsettled${BASE}`;

export const newName = () => `${random()}-${random()}`;

/** Names outlive a reload, so that the next page can say what this one never learnt. */
export const unsettled = () => JSON.parse(sessionStorage.getItem(KEPT)) ?? [];
const keep = (names) => sessionStorage.setItem(KEPT, JSON.stringify(names));
const forget = (name) => keep(unsettled().filter((each) => each !== name));
const [doubted, beingRead] = [new Set(), new Set()];

/** Ends the wait before the next enquiry. */
export const hurry = () => line.dispatchEvent(new Event("heard"));

function nextEnquiry(silences) {
  return new Promise((resolve) => {
    line.addEventListener("heard", resolve, { once: true });
    setTimeout(resolve, backOff(POLL, silences));
  });
}

async function enquire(name, withdraw) {
  try {
    return await exchange(`${BASE}/requests/${name}`, withdraw ? "" : undefined, { signal: AbortSignal.timeout(ENQUIRY) });
  } catch (error) {
    // Whoever has lost their place at the table will never be told more.
    const { status, code, message } = error;
    return [401, 403].includes(status) ? { fate: "refused", status, error: { code, message } } : { fate: "silent" };
  }
}

/**
 * Resolves to `{reply, late}` or `{error}`, and never before that is certain. Until then `watch` is given what
 * is known: `{fate: "working", progress}`, `{fate: "unknown"}`, or `{fate: "silent"}` when the table is.
 */
async function follow(name, direct, givenUp, watch) {
  let outcome, worked;
  let silences = 0;
  while (!outcome) {
    const known = await Promise.race([direct, enquire(name, givenUp())]);
    if (known.fate === "done") outcome = { reply: known.reply, late: !worked };
    else if (known.fate === "refused") outcome = { error: new Refused(known.status, known.error) };
    else if (!known.fate) outcome = known;
    else {
      worked = known.fate === "working";
      silences = known.fate === "silent" ? silences + 1 : 0;
      if (silences) doubted.add(name);
      watch(known);
      await Promise.race([direct, nextEnquiry(silences)]);
    }
  }
  return outcome;
}

const never = () => new Promise(() => {});

/** The line often comes back just as the page is reloaded, so the end of a doubt is kept until it has been read. */
async function forgetOnceTold(name, outcome) {
  await outcome;
  if (doubted.delete(name)) {
    beingRead.add(name);
    setTimeout(() => beingRead.delete(name) && forget(name), READING);
  } else forget(name);
  return outcome;
}

export function deliver(url, body, name, watch) {
  const stop = new AbortController();
  const deadline = performance.now() + (body instanceof URLSearchParams ? LATE.form : LATE.file);
  let failed = false;

  async function attempt() {
    for (const delay of [0, ...RETRIES]) {
      if (delay) await pause(delay);
      try {
        return { reply: await exchange(url, body, { headers: { "x-request": name }, signal: stop.signal }), late: delay > 0 };
      } catch (error) {
        // An internal error may have come after the writing.
        if (error.status === 500 || stop.signal.aborted) break;
        if (error instanceof Refused) return { error };
      }
    }
    failed = true;
    hurry();
    return never();
  }

  async function outcome() {
    const direct = attempt();
    const givenUp = () => failed || performance.now() > deadline;
    const known = (await Promise.race([direct, pause(POLL)])) ?? (await follow(name, direct, givenUp, watch));
    stop.abort();
    return known;
  }

  keep([...unsettled().filter((each) => !beingRead.has(each)), name]);
  return forgetOnceTold(name, outcome());
}

/** For a request that an earlier page sent. */
export const findOut = (name, watch) => forgetOnceTold(name, follow(name, never(), () => true, watch));

/** Like `ask`, for work that changes nothing and may be long: it is awaited for as long as it goes on. */
export async function patiently(url, body, watch) {
  const [name, stop] = [`preview-${newName()}`, new AbortController()];
  const answer = exchange(url, body, { headers: { "x-request": name }, signal: stop.signal });
  const ended = answer.then(() => true, () => true);
  let heard = performance.now();
  while (!(await Promise.race([ended, pause(POLL)]))) {
    const known = await Promise.race([ended, enquire(name, false)]);
    if (known.fate === "working") {
      heard = performance.now();
      watch(known);
    } else if (performance.now() - heard > SILENCE) stop.abort();
  }
  return answer;
}
