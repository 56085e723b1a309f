// The data folder: files in memory for Python, and in IndexedDB for good.
//
// A file is a list of blocks, each stored once under its hash. So a blow writes only the few that it changed,
// and a backup shares most of its own with the campaign. `store` saves all that changed in one transaction:
// whenever the browser is killed, the folder is as it was between two requests.

const BLOCK = 16_384;
const ZEROS = new Uint8Array(BLOCK);
const STORES = ["files", "blocks", "revision"];

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = ({ target }) => reject(target.error ?? new Error("Aborted"));
  });

async function hashOf(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes), 0, 18)));
}

/** Calls `visit(block's number, offset in it, offset in the range, length)` over a range of a file. */
function across(position, length, visit) {
  for (let done = 0; done < length; ) {
    const within = (position + done) % BLOCK;
    const size = Math.min(BLOCK - within, length - done);
    visit(Math.floor((position + done) / BLOCK), within, done, size);
    done += size;
  }
}

export class Disk {
  #database;
  #revision;
  #root;
  /** What IndexedDB holds: each path's record, and each hash's block. */
  #files;
  #blocks;
  #changed = false;
  #storing = Promise.resolve();

  static async open(name) {
    const disk = new Disk();
    const opening = indexedDB.open(name, 1);
    opening.onupgradeneeded = () => STORES.forEach((store) => opening.result.createObjectStore(store, { keyPath: "key" }));
    const database = (disk.#database = await result(opening));
    database.onversionchange = () => database.close();
    const reading = database.transaction(STORES);
    const [files, blocks, [revision]] = await Promise.all(STORES.map((store) => result(reading.objectStore(store).getAll())));
    disk.#files = new Map(files.map((record) => [record.key, record]));
    disk.#blocks = new Map(blocks.map(({ key, bytes }) => [key, { key, bytes, shared: true, uses: 0 }]));
    disk.#revision = revision?.value ?? 0;
    return disk;
  }

  /** Emscripten's own folders in memory, but with files made of blocks. */
  mount(FS, path) {
    const { MEMFS } = FS.filesystems;
    const touch = (node) => {
      node.record = undefined;
      this.#changed = true;
    };
    const changing = (operation) => (...given) => {
      this.#changed = true;
      return operation(...given);
    };

    function writable({ blocks }, number) {
      if (blocks[number]?.shared !== false) blocks[number] = { bytes: (blocks[number]?.bytes ?? ZEROS).slice(), shared: false };
      return blocks[number].bytes;
    }

    function resize(node, size) {
      const count = Math.ceil(size / BLOCK);
      if (size < node.usedBytes && size % BLOCK) writable(node, count - 1).fill(0, size % BLOCK);
      for (let number = node.blocks.length; number < count; number += 1) writable(node, number);
      [node.blocks.length, node.usedBytes] = [count, size];
    }

    const fileOperations = {
      getattr: MEMFS.node_ops.getattr,
      setattr(node, { size, ...others }) {
        MEMFS.node_ops.setattr(node, others);
        if (size !== undefined) resize(node, size);
        touch(node);
      },
    };
    const streamOperations = {
      llseek: MEMFS.stream_ops.llseek,
      read({ node }, buffer, offset, length, position) {
        const available = Math.max(0, Math.min(length, node.usedBytes - position));
        across(position, available, (number, within, done, size) =>
          buffer.set((node.blocks[number]?.bytes ?? ZEROS).subarray(within, within + size), offset + done),
        );
        return available;
      },
      write({ node }, buffer, offset, length, position) {
        resize(node, Math.max(node.usedBytes, position + length));
        across(position, length, (number, within, done, size) =>
          writable(node, number).set(buffer.subarray(offset + done, offset + done + size), within),
        );
        node.mtime = node.ctime = Date.now();
        touch(node);
        return length;
      },
    };
    const folderOperations = {
      ...MEMFS.node_ops,
      ...Object.fromEntries(["rename", "unlink", "rmdir"].map((name) => [name, changing(MEMFS.node_ops[name])])),
      mknod: changing((...given) => adopt(MEMFS.createNode(...given))),
    };

    function adopt(node) {
      if (FS.isDir(node.mode)) return Object.assign(node, { node_ops: folderOperations });
      return Object.assign(node, { node_ops: fileOperations, stream_ops: streamOperations, blocks: [] });
    }

    FS.mkdirTree(path);
    this.#root = adopt(FS.mount(MEMFS, {}, path));
    // Keys are in order, so a folder comes before what it holds.
    for (const record of this.#files.values()) {
      const node = record.hashes ? FS.create(path + record.key) : FS.mkdir(path + record.key);
      if (record.hashes) {
        const blocks = record.hashes.map((hash) => this.#blocks.get(hash));
        Object.assign(node, { blocks, usedBytes: record.size, mtime: record.mtime });
      }
      node.record = record;
      this.#count(record, 1);
    }
    this.#changed = false;
  }

  /** Resolves once all that was written so far is stored. After a failure, it tries again at the next change. */
  store() {
    if (!this.#changed) return this.#storing;
    this.#changed = false;
    const nodes = this.#snapshot(this.#root, "", new Map());
    const saved = this.#storing.then(() => this.#save(nodes));
    this.#storing = saved;
    saved.catch(() => this.#storing === saved && (this.#storing = Promise.resolve()));
    return saved;
  }

  close() {
    this.#database.close();
  }

  #snapshot(folder, path, nodes) {
    for (const [name, node] of Object.entries(folder.contents)) {
      const key = `${path}/${name}`;
      if (node.record?.key !== key) {
        node.record = node.blocks ? { key, size: node.usedBytes, mtime: node.mtime } : { key };
        node.frozen = node.blocks?.map((block = { bytes: ZEROS }) => Object.assign(block, { shared: true }));
      }
      nodes.set(key, { record: node.record, blocks: node.frozen });
      if (!node.blocks) this.#snapshot(node, key, nodes);
    }
    return nodes;
  }

  async #save(nodes) {
    const written = [...nodes.values()].filter(({ record }) => this.#files.get(record.key) !== record);
    const outdated = [...this.#files.values()].filter((record) => nodes.get(record.key)?.record !== record);
    if (!written.length && !outdated.length) return;
    const added = new Map();
    for (const { record, blocks } of written.filter((each) => each.blocks)) {
      await Promise.all(blocks.filter(({ key }) => !key).map(async (block) => (block.key = await hashOf(block.bytes))));
      for (const block of blocks) {
        const known = this.#blocks.get(block.key) ?? added.get(block.key);
        if (known) block.bytes = known.bytes;
        else added.set(block.key, Object.assign(block, { uses: 0 }));
      }
      record.hashes = blocks.map(({ key }) => key);
    }
    const recount = (sign) => {
      written.forEach(({ record }) => this.#count(record, sign));
      outdated.forEach((record) => this.#count(record, -sign));
    };
    added.forEach((block, key) => this.#blocks.set(key, block));
    recount(1);
    const unused = outdated.flatMap(({ hashes = [] }) => hashes).filter((hash) => !this.#blocks.get(hash)?.uses);
    try {
      await this.#commit((files, blocks) => {
        outdated.forEach(({ key }) => files.delete(key));
        written.forEach(({ record }) => files.put(record));
        unused.forEach((key) => blocks.delete(key));
        added.forEach(({ key, bytes }) => blocks.put({ key, bytes }));
      });
    } catch (error) {
      recount(-1);
      added.forEach((_, key) => this.#blocks.delete(key));
      throw error;
    }
    outdated.forEach(({ key }) => this.#files.delete(key));
    written.forEach(({ record }) => this.#files.set(record.key, record));
    unused.forEach((key) => this.#blocks.delete(key));
  }

  #count({ hashes = [] }, step) {
    for (const hash of hashes) if (this.#blocks.has(hash)) this.#blocks.get(hash).uses += step;
  }

  /** Unless another worker has written since this one read, or the site's data was cleared. */
  async #commit(write) {
    const transaction = this.#database.transaction(STORES, "readwrite", { durability: "strict" });
    const [files, blocks, revisions] = STORES.map((store) => transaction.objectStore(store));
    revisions.get(0).onsuccess = ({ target }) => {
      if ((target.result?.value ?? 0) !== this.#revision) return transaction.abort();
      revisions.put({ key: 0, value: this.#revision + 1 });
      write(files, blocks);
    };
    await result(transaction);
    this.#revision += 1;
  }
}
