# shellcheck shell=sh disable=SC2154
# What the launchers in bin/ do until their programs are built. They set $root
# to the plugin's folder first.
#
# Each plugin folder has a build folder in the user's cache, which holds:
#
#   retro-hook, retro-mcp   the programs, each moved into place whole
#   stamp                   their version, dated from the start of their build
#   build.log               the last build's output
#   failed                  present if that build failed
#   lock*                   links to the process ids of builders

. "$root/scripts/lib.sh"

build=$cache/builds$root

# up_to_date reports whether the programs match the source, without a subprocess.
# Claude Code runs a local plugin in place, so a pull changes neither its path
# nor, often, its version.
up_to_date() {
	[ -x "$build/retro-hook" ] && [ -x "$build/retro-mcp" ] && [ -f "$build/stamp" ] &&
		read -r built <"$build/stamp" && read_version && [ "$built" = "$version" ] &&
		unchanged "$root/go.mod" "$root/go.sum" "$root/cmd" "$root/internal"
}

unchanged() {
	for path; do
		[ "$path" -nt "$build/stamp" ] && return 1
		[ ! -d "$path" ] || unchanged "$path"/* || return 1
	done
}

# start_build starts a builder that shares no stream, parent or process group
# with the session, so that neither waits for or ends the other.
start_build() (
	if have setsid; then
		setsid nice "$root/scripts/build-cached.sh" "$root" &
	else
		set -m
		nohup nice "$root/scripts/build-cached.sh" "$root" &
	fi
) </dev/null >/dev/null 2>&1

# build_and_wait returns the outcome of a build, its own or one under way.
build_and_wait() {
	while :; do
		"$root/scripts/build-cached.sh" "$root"
		outcome=$?
		[ $outcome -eq 75 ] || return $outcome
		sleep 1
	done
}

# stand_in_for_hook starts the build, and tells the person about it once, as the
# session starts. A failed build is tried again only then.
stand_in_for_hook() {
	case $(head -c 4096) in
	*'"SessionStart"'*'"clear"'* | *'"SessionStart"'*'"compact"'*) ;;
	*'"hook_event_name":"SessionStart"'*)
		printf '{"systemMessage":"%s"}\n' "$(explain | tr -d '\000-\037' | sed 's/[\\"]/\\&/g')"
		start_build
		;;
	*) [ -e "$build/failed" ] || start_build ;;
	esac
}

explain() {
	by_hand="\"$root/bin/retro-mcp\" --version"
	if ! have go; then
		printf '%s' "retro is off: it builds itself with Go, and there is no go on the PATH. Install Go (https://go.dev/dl/), then run: $by_hand"
	elif ! mkdir -p "$build" || [ ! -w "$build" ]; then
		printf '%s' "retro is off: it cannot write its programs to $cache. Make that folder writable, or set XDG_CACHE_HOME."
	elif [ -e "$build/failed" ]; then
		printf '%s' "retro is off: its last build failed, and it is trying again. To see why, run: $by_hand"
	else
		printf '%s' "retro is building itself in the background, which takes about a minute. It starts working in this session once that is done."
	fi
}

# stand_in_for_server is an MCP server with no tools, which hands the connection
# to the real one when that is built. It cannot just wait or exit: a cold build
# outlasts the 30 s that a server has to start, and Claude Code does not start a
# server that failed in the sessions that follow either.
stand_in_for_server() {
	rm -f "$build/retro-mcp" # so that one found below is new
	start_build
	while IFS= read -r request; do
		if [ -x "$build/retro-mcp" ]; then
			{ printf '%s\n' "$request" && exec cat; } | "$build/retro-mcp"
			return
		fi
		case $request in
		*'"method":"initialize"'*)
			respond '"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"retro","version":"building"}}'
			;;
		*'"method":"tools/list"'*)
			respond '"result":{"tools":[]}'
			[ -n "${watching-}" ] || announce_tools &
			watching=yes
			;;
		*'"method":"ping"'*) respond '"result":{}' ;;
		*) respond '"error":{"code":-32601,"message":"retro is not built yet"}' ;;
		esac
	done
}

# respond answers $request, unless it is a notification.
respond() {
	id=$(printf '%s\n' "$request" | sed -nE 's/.*"id":("[^"]*"|[0-9]+).*/\1/p')
	[ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"
}

# announce_tools makes the client ask for the tools again once they exist. It
# gives up when the launcher has ended.
announce_tools() {
	until [ -x "$build/retro-mcp" ]; do
		kill -0 $$ && sleep 1 >/dev/null || return
	done 2>/dev/null
	echo '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}'
}
