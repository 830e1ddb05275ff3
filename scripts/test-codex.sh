#!/bin/sh
# Usage: test-codex.sh [fetch]
#
# Prints the path of the Codex that the end-to-end tests drive:
# $RETRO_E2E_CODEX, else the pinned version, which "fetch" gets from npm.
set -eu

pinned=0.177.3

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/lib.sh"

if [ -n "${RETRO_E2E_CODEX-}" ]; then
	[ -x "$RETRO_E2E_CODEX" ] || die "RETRO_E2E_CODEX is not a program: $RETRO_E2E_CODEX"
	printf '%s\n' "$RETRO_E2E_CODEX"
	exit
fi

# The whole folder is kept, since Codex needs the programs beside it.
dir=$cache/codex/$pinned-$(uname -sm | tr ' ' -)
if [ ! -x "$dir/bin/codex" ]; then
	[ "${1-}" = fetch ] || die "Codex $pinned has not been fetched; make test does that"
	have npm || die "npm is needed to fetch Codex $pinned, and there is no npm on the PATH"
	echo "Fetching Codex $pinned into $dir" >&2
	mkdir -p "${dir%/*}"
	work=$(mktemp -d "$dir.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM
	npm install --loglevel=error --ignore-scripts --no-audit --no-fund --no-update-notifier \
		--prefix "$work" "@openai/codex@$pinned" >&2
	set -- "$work"/node_modules/@openai/codex-*/vendor/*
	[ -x "$1/bin/codex" ] || die "there is no Codex to test with on $(uname -sm)"
	rm -rf "$dir"
	mv "$1" "$dir"
fi
printf '%s\n' "$dir/bin/codex"
