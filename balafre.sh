#!/bin/sh
# Opens the table on Linux and macOS. The first time, it sets Balafre up in `.venv-play`, beside this file.
# With arguments, this is the command line.

here=$(cd "$(dirname "$0")" && pwd)
home="$here/.venv-play"
arguments=$#

say() {
    case "${BALAFRE_LANG:-${LC_ALL:-${LC_MESSAGES:-$LANG}}}" in
        en*) printf '%s\n' "$2" >&2 ;;
        *) printf '%s\n' "$1" >&2 ;;
    esac
}

# After a double click, the window would close on the message.
fail() {
    if [ "$arguments" = 0 ] && [ -t 0 ]; then
        say "Appuyez sur Entrée pour fermer." "Press Enter to close."
        read -r _
    fi
    exit "$1"
}

# A file manager gives no terminal, and so nowhere to show progress.
if [ "$arguments" = 0 ] && [ ! -t 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ -z "$BALAFRE_WINDOW" ]; then
    export BALAFRE_WINDOW=1
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" "xterm -e"; do
        # shellcheck disable=SC2086
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$here/balafre.sh"
    done
fi

with_installed_python() {
    for python in python3.13 python3.12 python3.11 python3.14 python3.15 python3; do
        # On a Mac, that one is old, or else offers to install Xcode's tools.
        [ "$(uname) $(command -v $python)" = "Darwin /usr/bin/python3" ] && continue
        # The versions for which every pinned library has a wheel.
        $python -c 'import sys, ensurepip; sys.exit(not (3, 11) <= sys.version_info < (3, 16))' 2>/dev/null &&
            $python -m venv --clear "$home/env" && return
    done
    return 1
}

# One release of uv, which is run only if it has the hash that its makers published.
fetch_uv() {
    case "$(uname -sm)" in
        "Darwin arm64") target=aarch64-apple-darwin hash=301f72afaf54060f92da7016cb0115bd077f43a9c8e39c1d8170a0bac80fd398 ;;
        "Darwin x86_64") target=x86_64-apple-darwin hash=e1ca175824f1056589ce9908f7631879ebc3c36535b5e63dc06510beb370b4c1 ;;
        "Linux aarch64") target=aarch64-unknown-linux-gnu hash=c36fe17937ff6bd16dc42fc13854b5465999fcab2efe0af559381e945e3c6001 ;;
        "Linux x86_64") target=x86_64-unknown-linux-gnu hash=ec7a99cd05e0cd7f80243f135ce1361c76835cb0ee60055d14d20eba8eba1460 ;;
        *) say "Installez d’abord Python, de 3.11 à 3.15." "Install Python first, from 3.11 to 3.15." && fail 1 ;;
    esac
    address="https://github.com/astral-sh/uv/releases/download/0.12.9/uv-$target.tar.gz"
    archive="$home/uv/uv.tar.gz"
    mkdir -p "$home/uv" && { curl -LsSf -o "$archive" "$address" || wget -qO "$archive" "$address"; } || return
    found=$({ sha256sum || shasum -a 256; } <"$archive" 2>/dev/null)
    if [ "${found%% *}" != "$hash" ]; then
        say "Le fichier reçu de $address n’est pas le bon." "The file from $address is not the right one."
        return 1
    fi
    tar -xzf "$archive" -C "$home/uv" --strip-components 1
}

with_downloaded_python() {
    say "Téléchargement de Python…" "Downloading Python…"
    # Without --managed-python, uv would try the Mac's own python3.
    fetch_uv && UV_PYTHON_INSTALL_DIR="$home/python" "$home/uv/uv" venv --managed-python --python 3.12 \
        --no-cache --no-config --no-project --clear --seed "$home/env"
}

# It changes if the folder moves, if the dependencies do, or if the system replaces or removes its Python.
fingerprint() {
    version=$("$home/env/bin/python" -V 2>/dev/null)
    printf '%s\n' "$here ${version%.*} $(cat "$here/pyproject.toml" "$here/constraints.txt" | cksum)"
}

set_up() {
    say "Installation de Balafre. Elle demande Internet, cette fois seulement." \
        "Setting Balafre up. This needs the internet, this time only."
    rm -f "$home/ready"
    say "[1/2] Python" "[1/2] Python"
    with_installed_python || with_downloaded_python || return
    say "[2/2] Balafre et ses bibliothèques" "[2/2] Balafre and its libraries"
    # Relative paths: pip splits a constraint's at its spaces when it builds.
    (cd "$here" && "$home/env/bin/python" -m pip install --disable-pip-version-check --no-cache-dir \
        --only-binary :all: --constraint constraints.txt --editable . >&2) || return
    fingerprint >"$home/ready"
}

if [ "$(cat "$home/ready" 2>/dev/null)" != "$(fingerprint)" ]; then
    set_up || {
        say "L’installation a échoué (la cause est ci-dessus). Vérifiez la connexion à Internet et relancez." \
            "Setting up failed (the cause is above). Check the internet connection and start again."
        fail 1
    }
fi

# iCloud hides the `.pth` file that points to the source, and Python then skips it.
PYTHONPATH="$here/src" "$home/env/bin/python" -P -m balafre "$@" || fail $?
