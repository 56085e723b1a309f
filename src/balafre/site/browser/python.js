// One run of the table: Python, its data folder, and requests relayed to it.

import { loadPyodide } from "./pyodide/pyodide.js";
import createPyodideModule from "./pyodide/pyodide.asm.js";
import { DOWNLOADS } from "./build.js";
import { Disk } from "./disk.js";

const HOME = "/data";
const PACKAGES = "/packages";
const NUMPY = "/numpy";
const BODILESS = [204, 304];

/** The storage would not take what a request changed, or could not be read. */
export class NotStored extends Error {}

/** A bundle is gzipped: a line of JSON that gives each file's size, then the files. */
async function inflated(response) {
  const stream = (await response).body.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function unpack(FS, folder, bytes) {
  let start = bytes.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))) {
    if (size === null) FS.mkdir(folder + path);
    else FS.writeFile(folder + path, bytes.subarray(start, (start += size)), { canOwn: true });
  }
}

function notStored(cause) {
  throw new NotStored(cause.name, { cause });
}

export class Python {
  #site;
  #disk;
  /** Only the lab needs it, so no start waits for it. */
  #unpackNumpy;
  #writers = 0;
  /** How to end each stream, by its page and address. */
  #streams = new Map();
  /** Once set, memory holds what the storage refused: this run answers no more, and the next starts from what is stored. */
  failure;

  static async start(scope, fetchFile) {
    const python = new Python();
    const root = new URL(scope).pathname.slice(0, -1);
    const packages = inflated(fetchFile("packages.bin"));
    const [pyodide, disk] = await Promise.all([
      loadPyodide({
        indexURL: `${scope}pyodide/`,
        createPyodideModule,
        env: { BALAFRE_HOME: HOME, PYTHONPATH: `${PACKAGES}:${NUMPY}` },
        fsInit: async (FS) => unpack(FS, PACKAGES, await packages),
      }),
      Disk.open(`balafre ${root}`).catch(notStored),
    ]);
    (python.#disk = disk).mount(pyodide.FS, HOME);
    python.#unpackNumpy = async () => {
      const missing = () => !pyodide.FS.analyzePath(NUMPY).exists;
      const bytes = missing() && (await inflated(fetchFile("numpy.bin")));
      if (missing()) unpack(pyodide.FS, NUMPY, bytes);
    };
    python.#site = await pyodide.pyimport("balafre.site.relay").start(root, DOWNLOADS);
    await python.#stored();
    return python;
  }

  /** A backup that finds no room fails nobody: the GM must still be able to read, and to take the file. */
  async #stored() {
    try {
      if (!this.failure) await this.#disk.store();
    } catch (cause) {
      if (this.#writers) {
        this.failure = new NotStored(cause.name, { cause });
        this.#disk.close();
        this.#streams.forEach((end) => end());
      }
    }
    if (this.failure) throw this.failure;
  }

  async backUp() {
    this.#site.back_up_if_due();
    await this.#stored();
  }

  /** Nothing leaves, neither an answer nor an event, before all that was played is stored. */
  async answer(request, path, headers, client) {
    const body = new Uint8Array(await request.arrayBuffer());
    if (path.startsWith("/lab/run")) await this.#unpackNumpy();
    const writes = Number(request.method !== "GET");
    const key = `${client} ${path}`;
    let respond, fail, head, stream;
    const response = new Promise((...ends) => ([respond, fail] = ends));
    const parts = [];

    const end = () => {
      if (this.#streams.get(key) !== end) return;
      this.#streams.delete(key);
      exchange.hang_up();
      stream.error();
    };
    // Not every browser says when a page lets go of a stream: it also ends with its page, or when that asks again.
    const openStream = () => {
      this.#streams.get(key)?.();
      this.#streams.set(key, end);
      respond(new Response(new ReadableStream({ start: (controller) => (stream = controller), cancel: end }), head));
    };
    const begin = (status, fields) => {
      head = { status, headers: new Headers(JSON.parse(fields)) };
      if (head.headers.get("content-type")?.startsWith("text/event-stream")) openStream();
    };
    const write = async (bytes) => {
      if (!stream) return void parts.push(bytes.toJs());
      const part = bytes.toJs();
      const heard = await this.#stored().then(() => clients.get(client), () => false);
      if (heard && this.#streams.get(key) === end) stream.enqueue(part);
      else end();
    };

    const exchange = this.#site.exchange(request.method, path, JSON.stringify(headers), body, begin, write);
    const finish = async () => {
      this.#writers += writes;
      try {
        await exchange.run();
        await this.#stored();
        if (!stream) respond(new Response(BODILESS.includes(head.status) ? null : new Blob(parts), head));
      } finally {
        this.#writers -= writes;
        end();
        exchange.destroy();
      }
    };
    finish().catch(fail);
    return response;
  }
}
