"""The site's data folder against an ordinary one, over random writes, refusals and restarts."""

from playwright.sync_api import sync_playwright

from distribution.serve_site import serving
from tests import chromium

# Each step is done both in `/plain`, which is Emscripten's own, and in the disk under test.
PYTHON = """
import os, random, shutil
from pathlib import Path

dice = random.Random(1)
NAMES = ["a", "b", "é", "in/a", "in/b", "out/a"]
SIZES = [0, 1, 4096, 16383, 16384, 16385, 40000]

def write(path, at, data):
    path.parent.mkdir(exist_ok=True)
    path.touch()
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)

def step(disk):
    one, other = dice.sample(NAMES, 2)
    at, data = dice.choice(SIZES), bytes([dice.randrange(3)]) * dice.choice(SIZES)
    act = dice.choice([
        *[lambda root: write(root / one, at, data)] * 4,
        lambda root: os.truncate(root / one, at),
        lambda root: shutil.copyfile(root / one, root / other),
        lambda root: (root / one).replace(root / other),
        lambda root: (root / one).unlink(),
        lambda root: (root / "in").rename(root / "out"),
    ])
    for root in ("/plain", disk):
        try:
            act(Path(root))
        except OSError:
            pass

def contents(root):
    return {path.relative_to(root): path.is_file() and path.read_bytes() for path in Path(root).rglob("*")}

def same(one, other):
    return contents(one) == contents(other)

def copy(source, target):
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)

os.mkdir("/plain")
os.mkdir("/stored")
"""
RUNS = """async (python) => {
  const [{ loadPyodide }, { default: createPyodideModule }, { Disk }] = await Promise.all(
    ["./pyodide/pyodide.js", "./pyodide/pyodide.asm.js", "./disk.js"].map((path) => import(path)));
  const pyodide = await loadPyodide({ indexURL: "pyodide/", createPyodideModule });
  pyodide.runPython(python);
  const [step, same, copy] = ["step", "same", "copy"].map((name) => pyodide.globals.get(name));
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const runs = [];
  let earlier;
  for (let run = 0; run < 40; run += 1) {
    const [disk, path] = [await Disk.open("test"), `/disk${run}`];
    disk.mount(pyodide.FS, path);
    const loaded = same("/stored", path);
    copy("/stored", "/plain");
    // Stores overlap with the writes that follow them.
    const stores = [];
    for (let count = 0; count < 12; count += 1) {
      step(path);
      if (count % 3 === 2) stores.push(disk.store());
    }
    await Promise.all(stores);
    const followed = same("/plain", path);
    copy("/plain", "/stored");
    // What is never stored is lost whole, and a worker that has been overtaken stores nothing.
    step(path);
    if (earlier) pyodide.FS.writeFile(`/disk${run - 1}/late`, "late");
    const fenced = !earlier || (await earlier.store().then(() => false, () => true));
    earlier = disk;
    const reading = (await done(indexedDB.open("test"))).transaction(["files", "blocks"]);
    const [files, blocks] = await Promise.all(
      [reading.objectStore("files").getAll(), reading.objectStore("blocks").getAllKeys()].map(done));
    const used = [...new Set(files.flatMap(({ hashes = [] }) => hashes))].sort();
    runs.push({ loaded, followed, fenced, tidy: String(used) === String(blocks), blocks: blocks.length });
  }
  return runs;
}"""


def test_it_keeps_what_was_stored_and_no_block_that_is_not_used():
    with sync_playwright() as playwright, serving() as address:
        page = chromium.launch(playwright).new_page()
        page.goto(f"{address}licences.txt")
        runs = page.evaluate(RUNS, PYTHON)
    assert max(run.pop("blocks") for run in runs) > 5
    assert runs == [{"loaded": True, "followed": True, "fenced": True, "tidy": True}] * 40
