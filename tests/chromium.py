"""Finding Chromium. Run as a program, this installs one if there is none."""

import os
import shutil
import subprocess
import sys

# The headless shell is the same engine with no browser around it, and takes a third less time.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The tests must hold on a machine with no network.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Each window otherwise builds its address bar's pop-ups, which costs more than most tests. This switch
# replaces Playwright's own, so the rest are those of its list that bear on pages or on the network.
FEATURES_OFF = [
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled", "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay", "MediaRouter",
    "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "Translate",
]  # fmt: skip


def on_path():
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright, *flags):
    """With none on PATH, Playwright uses its own."""
    features = f"--disable-features={','.join(FEATURES_OFF)}"
    return playwright.chromium.launch(executable_path=on_path(), args=[*FLAGS, features, *flags])


def install():
    if shutil.which("apt-get") and os.geteuid() == 0:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        packages = (["install", "--yes", "--no-install-recommends", name] for name in NAMES[:2])
        for words in (["update"], *packages):
            if not on_path():
                subprocess.run(["apt-get", "-qq", *words], env=quiet, stdout=subprocess.DEVNULL, check=False)
    if not on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__" and not on_path():
    install()
