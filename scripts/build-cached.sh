#!/bin/sh
# Usage: build-cached.sh PLUGIN_FOLDER
#
# Brings the launchers' build of a plugin folder up to date. Exits 75 if another
# builder is at work. launcher.sh describes the files.
set -u

root=$1
. "$root/scripts/launcher.sh"

# lock never removes a dead builder's link, since two successors could both do
# that and both go on. They compete for a link named after it instead. The age
# limit covers a process id that has been reused.
lock() {
	link=$build/lock
	until ln -s $$ "$link" 2>/dev/null; do
		if ! holder=$(readlink "$link"); then
			# Either it was just released, or no link can be made here.
			ln -s $$ "$link" && return 0
			[ -L "$link" ] && return 1
			exit 1
		fi
		if kill -0 "$holder" 2>/dev/null && [ -z "$(find "$link" -mmin +15)" ]; then
			return 1
		fi
		link=$link.$holder
	done
}

compile() {
	mkdir -p "$work" && read_version && echo "$version" >"$work/stamp" &&
		"$root/scripts/build.sh" "$work" &&
		"$work/retro-mcp" --version &&
		mv -f "$work/retro-hook" "$work/retro-mcp" "$work/stamp" "$build"
}

# prune removes what killed builders left, and the builds of plugin folders that are gone.
prune() {
	find "$build"/work.* -prune -mtime +0 -exec rm -rf {} +
	find "$cache/builds" -type f -name build.log | while IFS= read -r log; do
		old=${log%/*}
		[ -d "${old#"$cache/builds"}" ] || rm -rf "$old"
	done
	find "$cache/builds" -depth -type d -empty -mmin +15 -exec rmdir {} \;
}

mkdir -p "$build" && : >>"$build/build.log" || exit 1
lock || exit 75
work=$build/work.$$
trap 'rm -rf "$work" "$build"/lock*' EXIT
up_to_date && exit 0

if ! compile >"$build/build.log" 2>&1; then
	# Old programs must not pass for the new plugin's. Without them, the next
	# session says that something is wrong.
	rm -f "$build/retro-hook" "$build/retro-mcp" "$build/stamp"
	: >"$build/failed"
	exit 1
fi
rm -f "$build/failed"
prune 2>/dev/null
exit 0
