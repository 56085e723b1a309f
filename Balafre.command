#!/bin/sh
# What the Finder of macOS runs on a double click.
exec sh "$(dirname "$0")/balafre.sh" "$@"
