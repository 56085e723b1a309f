// What the lab says as it works on a question. Hanging up, by the `signal`, stops the work.

import { Refused } from "../shared/net.js";

/** Gives the answer's HTML. `onNews` gets each line of the reply, the last included. */
export async function answerTo(url, body, signal, onNews) {
  const response = await fetch(url, { method: "POST", body, signal });
  if (!response.ok) throw new Refused(response.status, (await response.json()).error);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = "", read; !(read = await reader.read()).done; ) {
    const lines = (pending + read.value).split("\n");
    pending = lines.pop();
    for (const reply of lines.map((line) => JSON.parse(line))) {
      if (reply.error) throw new Refused(422, { message: reply.error });
      onNews(reply);
      if (reply.html) return reply.html;
    }
  }
  throw new Error("The table closed.");
}
