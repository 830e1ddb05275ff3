#!/bin/sh
# Usage: test-client.sh claude|codex|opencode [fetch]
#
# Prints the path of a client that the end-to-end tests drive: $RETRO_E2E_CLAUDE,
# $RETRO_E2E_CODEX or $RETRO_E2E_OPENCODE, else the pinned version, which "fetch" gets
# from npm. It is kept outside the checkout, since Claude Code copies a plugin's folder whole.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/lib.sh"

case $(uname -sm) in
'Linux x86_64') platform=linux-x64 ;;
'Linux aarch64' | 'Linux arm64') platform=linux-arm64 ;;
'Darwin x86_64') platform=darwin-x64 ;;
'Darwin arm64') platform=darwin-arm64 ;;
*) platform= ;;
esac
if [ -n "$platform" ] && ldd --version 2>&1 | grep -q musl; then
	platform=$platform-musl
fi

# $kept matches the folder in node_modules that is kept, and $program is in that.
case ${1-} in
claude)
	name='Claude Code' pinned=2.1.358 folder=claude-code variable=RETRO_E2E_CLAUDE given=${RETRO_E2E_CLAUDE-}
	package=@anthropic-ai/claude-code-$platform
	kept=$package program=claude
	;;
codex)
	name=Codex pinned=0.177.3 folder=codex variable=RETRO_E2E_CODEX given=${RETRO_E2E_CODEX-}
	package=@openai/codex
	kept="$package-*/vendor/*" program=bin/codex
	;;
opencode)
	name=OpenCode pinned=2.2.5 folder=opencode variable=RETRO_E2E_OPENCODE given=${RETRO_E2E_OPENCODE-}
	package=@opencode/cli-$platform
	kept=$package/bin program=opencode
	;;
*) die "usage: test-client.sh claude|codex|opencode [fetch]" ;;
esac

if [ -n "$given" ]; then
	[ -x "$given" ] || die "$variable is not a program: $given"
	printf '%s\n' "$given"
	exit
fi

[ -n "$platform" ] || die "there is no $name to test with on $(uname -sm)"
dir=$cache/$folder/$pinned-$platform
if [ ! -x "$dir/$program" ]; then
	[ "${2-}" = fetch ] || die "$name $pinned has not been fetched; make test does that"
	have npm || die "npm is needed to fetch $name $pinned, and there is no npm on the PATH"
	echo "Fetching $name $pinned into $dir" >&2
	mkdir -p "${dir%/*}"
	work=$(mktemp -d "$dir.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM
	npm install --loglevel=error --ignore-scripts --no-audit --no-fund --no-update-notifier \
		--prefix "$work" "$package@$pinned" >&2
	# shellcheck disable=SC2086 # it is a pattern
	set -- "$work"/node_modules/$kept
	[ -x "$1/$program" ] || die "there is no $name to test with on $(uname -sm)"
	rm -rf "$dir"
	mv "$1" "$dir"
fi
printf '%s\n' "$dir/$program"
