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
    for python in python3.13 python3.12 python3.11 python3; do
        # On a Mac, that one is old, or else offers to install Xcode's tools.
        [ "$(uname) $(command -v $python)" = "Darwin /usr/bin/python3" ] && continue
        $python -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null &&
            $python -m venv --clear "$home/env" && return
    done
    return 1
}

with_downloaded_python() {
    say "Téléchargement de Python…" "Downloading Python…"
    installer=https://astral.sh/uv/0.13.15/install.sh
    { curl -LsSf $installer || wget -qO- $installer; } | UV_UNMANAGED_INSTALL="$home/uv" sh >&2 &&
        UV_PYTHON_INSTALL_DIR="$home/python" "$home/uv/uv" venv --no-project --clear --seed --python 3.12 "$home/env"
}

set_up() {
    say "Installation de Balafre. Elle demande Internet, cette fois seulement." \
        "Setting Balafre up. This needs the internet, this time only."
    rm -f "$home/ready"
    say "[1/2] Python" "[1/2] Python"
    with_installed_python || with_downloaded_python || return
    say "[2/2] Balafre et ses bibliothèques" "[2/2] Balafre and its libraries"
    # Relative paths: pip splits a constraint's at its spaces when it builds.
    (cd "$here" && "$home/env/bin/python" -m pip install --disable-pip-version-check --prefer-binary \
        --constraint constraints.txt --editable . >&2) || return
    printf '%s\n' "$wanted" >"$home/ready"
}

# Again if the folder has moved, the dependencies have changed, or its Python is gone.
wanted="$here $(cat "$here/pyproject.toml" "$here/constraints.txt" | cksum)"
if [ "$(cat "$home/ready" 2>/dev/null)" != "$wanted" ] || [ ! -x "$home/env/bin/python" ]; then
    set_up || {
        say "L’installation a échoué (la cause est ci-dessus). Vérifiez la connexion à Internet et relancez." \
            "Setting up failed (the cause is above). Check the internet connection and start again."
        fail 1
    }
fi

"$home/env/bin/python" -P -m balafre "$@" || fail $?
