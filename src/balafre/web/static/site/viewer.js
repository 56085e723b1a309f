// What only a page can know, for the service worker that plays the table.

/** Safari deletes a tab's data after a week without a visit. Firefox's private windows have no file system. */
async function storage() {
  if (navigator.standalone || matchMedia("(display-mode: standalone)").matches) return "installed";
  if (navigator.vendor.startsWith("Apple")) return "fleeting";
  try {
    await navigator.storage.getDirectory();
    return "tab";
  } catch {
    return "fleeting";
  }
}

export function language() {
  const wishes = [document.cookie.match(/balafre_lang=(\w+)/)?.[1], ...navigator.languages.map((wish) => wish.slice(0, 2))];
  return wishes.find((wish) => ["fr", "en"].includes(wish)) ?? "fr";
}

/** Gives a function that describes this viewer to a worker, and resolves once its table runs: to null, or to a fault. */
export async function introduction() {
  const kind = await storage();
  if (kind === "installed") navigator.storage.persist?.();
  return (worker) =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      worker.postMessage({ cookie: document.cookie, storage: kind, language: language() }, [port2]);
    });
}
