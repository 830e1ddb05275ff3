#!/bin/sh
# Usage: test-client.sh [opencode] [fetch]
#
# Prints the path of the Claude Code, or the OpenCode, that the end-to-end tests drive:
# $RETRO_E2E_CLAUDE or $RETRO_E2E_OPENCODE, else the pinned version, which "fetch" gets
# from npm. It is kept outside the checkout, since Claude Code copies a plugin's folder whole.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/lib.sh"

case ${1-} in
opencode)
	shift
	name=OpenCode pinned=2.2.5 package=@opencode/cli program=bin/opencode folder=opencode
	variable=RETRO_E2E_OPENCODE given=${RETRO_E2E_OPENCODE-}
	;;
*)
	name='Claude Code' pinned=2.1.358 package=@anthropic-ai/claude-code program=claude folder=claude-code
	variable=RETRO_E2E_CLAUDE given=${RETRO_E2E_CLAUDE-}
	;;
esac

if [ -n "$given" ]; then
	[ -x "$given" ] || die "$variable is not a program: $given"
	printf '%s\n' "$given"
	exit
fi

case $(uname -sm) in
'Linux x86_64') platform=linux-x64 ;;
'Linux aarch64' | 'Linux arm64') platform=linux-arm64 ;;
'Darwin x86_64') platform=darwin-x64 ;;
'Darwin arm64') platform=darwin-arm64 ;;
*) die "there is no $name to test with on $(uname -sm)" ;;
esac
if ldd --version 2>&1 | grep -q musl; then
	platform=$platform-musl
fi

client=$cache/$folder/$pinned-$platform/${program##*/}
if [ ! -x "$client" ]; then
	[ "${1-}" = fetch ] || die "$name $pinned has not been fetched; make test does that"
	have npm || die "npm is needed to fetch $name $pinned, and there is no npm on the PATH"
	echo "Fetching $name $pinned into ${client%/*}" >&2
	mkdir -p "${client%/*}"
	work=$(mktemp -d "$client.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM
	package=$package-$platform
	npm install --loglevel=error --ignore-scripts --no-audit --no-fund --no-update-notifier \
		--prefix "$work" "$package@$pinned" >&2
	mv "$work/node_modules/$package/$program" "$client"
fi
printf '%s\n' "$client"
