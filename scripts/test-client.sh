#!/bin/sh
# Usage: test-client.sh [fetch]
#
# Prints the path of the Claude Code that the end-to-end tests drive:
# $RETRO_E2E_CLAUDE, else the pinned version, which "fetch" gets from npm. It is
# kept outside the checkout, since Claude Code copies a plugin's folder whole.
set -eu

pinned=2.1.358

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/lib.sh"

if [ -n "${RETRO_E2E_CLAUDE-}" ]; then
	[ -x "$RETRO_E2E_CLAUDE" ] || die "RETRO_E2E_CLAUDE is not a program: $RETRO_E2E_CLAUDE"
	printf '%s\n' "$RETRO_E2E_CLAUDE"
	exit
fi

case $(uname -sm) in
'Linux x86_64') platform=linux-x64 ;;
'Linux aarch64' | 'Linux arm64') platform=linux-arm64 ;;
'Darwin x86_64') platform=darwin-x64 ;;
'Darwin arm64') platform=darwin-arm64 ;;
*) die "there is no Claude Code to test with on $(uname -sm)" ;;
esac
if ldd --version 2>&1 | grep -q musl; then
	platform=$platform-musl
fi

client=$cache/claude-code/$pinned-$platform/claude
if [ ! -x "$client" ]; then
	[ "${1-}" = fetch ] || die "Claude Code $pinned has not been fetched; make test does that"
	have npm || die "npm is needed to fetch Claude Code $pinned, and there is no npm on the PATH"
	echo "Fetching Claude Code $pinned into ${client%/*}" >&2
	mkdir -p "${client%/*}"
	work=$(mktemp -d "$client.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM
	package=@anthropic-ai/claude-code-$platform
	npm install --loglevel=error --ignore-scripts --no-audit --no-fund --no-update-notifier \
		--prefix "$work" "$package@$pinned" >&2
	mv "$work/node_modules/$package/claude" "$client"
fi
printf '%s\n' "$client"
