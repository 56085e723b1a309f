"""A real nginx on loopback, with TLS and the manual's own recipe. Run as a program, this installs it."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

NAME = "table.example.org"
_MANUAL = Path(__file__).parents[2] / "docs" / "players.md"
# What a proxy that knows nothing of event streams does to them.
_BUFFERING = (
    "proxy_buffering on; proxy_ignore_headers X-Accel-Buffering; gzip on; gzip_types text/event-stream;"
)


def program():
    return shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def _configuration(folder, port, table_port, buffering):
    recipe = re.search(r"```nginx\n(.*?)```", _MANUAL.read_text("utf-8"), re.S)[1]
    for written, here in (("443", f"127.0.0.1:{port}"), ("8765", table_port), ("/etc/ssl/table", folder)):
        assert written in recipe
        recipe = recipe.replace(written, str(here), 1 if written.isdigit() else -1)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = " ".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    return (
        f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}\n"
        f"http {{ access_log off; {scratch} {_BUFFERING if buffering else ''}\n{recipe} }}"
    )


@contextmanager
def proxying(folder, port, table_port, buffering):
    certificate = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-subj", f"/CN={NAME}"]
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run(["openssl", *certificate, *files], check=True, capture_output=True)
    (path := folder / "nginx.conf").write_text(_configuration(folder, port, table_port, buffering))
    with subprocess.Popen([program(), "-e", "stderr", "-p", folder, "-c", path]) as nginx:
        try:
            while not (folder / "pid").exists():
                assert nginx.poll() is None
                time.sleep(0.05)
            yield
        finally:
            nginx.terminate()


if __name__ == "__main__" and not (program() and shutil.which("openssl")):
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    for words in (["update"], ["install", "--yes", "--no-install-recommends", "nginx-light", "openssl"]):
        subprocess.run([*sudo, "apt-get", "-qq", *words], check=True)
