#!/bin/sh
# Usage: stage.sh FOLDER [OS/ARCH]
#
# Makes a complete plugin, with real programs and no source, in a new FOLDER.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

mkdir "$1"
"$root/scripts/build.sh" "$1/bin" "${2-}"
for part in .claude-plugin .codex-plugin .mcp.json hooks skills agents opencode docs README.md CONTRIBUTING.md LICENSE; do
	[ ! -e "$root/$part" ] || cp -R "$root/$part" "$1/"
done
