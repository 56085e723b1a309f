// A scenario file, read anew for each question, since its author goes on editing it.

import { Refused } from "../shared/net.js";

/** Gives a function that reads the input's file as it now is. */
export function scenarioFile(input) {
  // Chromium refuses to read a chosen file once it has been saved again, except through a handle.
  let handle;
  input.addEventListener("change", ({ isTrusted }) => isTrusted && (handle = undefined));
  input.addEventListener("click", async (event) => {
    if (!window.showOpenFilePicker) return;
    event.preventDefault();
    handle = (await showOpenFilePicker().catch(() => []))[0] ?? handle;
    const shown = new DataTransfer();
    if (handle) shown.items.add(await handle.getFile());
    input.files = shown.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  return async () => {
    try {
      return await (handle ? await handle.getFile() : input.files[0]).arrayBuffer();
    } catch {
      input.value = "";
      throw new Refused(422, { message: input.dataset.changed });
    }
  };
}
