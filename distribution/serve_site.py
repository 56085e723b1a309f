"""`make run-site`: the static site on loopback, served as a plain host would."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

from distribution.tools import SITE

# A browser keeps campaigns by address, so it must not change from one run to the next.
PORT = 8764


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        root = self.server.root
        return super().translate_path(path.removeprefix(root)) if path.startswith(root) else ""

    def send_error(self, code: int, *_: object) -> None:
        self.send_response(code)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(Path(self.directory, "404.html").read_bytes())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(root: str = "", port: int = 0, folder: Path = SITE) -> Iterator[str]:
    """Yields the site's address."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=folder)) as server:
        server.root = root
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{root}/"
        finally:
            server.shutdown()


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt), serving(port=PORT) as address:
            print(f"The site is at {address} (Ctrl+C stops it).", flush=True)
            Event().wait()
    except OSError as error:
        sys.exit(f"Port {PORT}: {error.strerror}")
