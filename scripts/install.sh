#!/bin/sh
# Usage: install.sh install | uninstall
#
# Adds the plugin to the Claude Code that $CLAUDE names (default: claude), or
# removes it. Neither touches the plugin's data.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/lib.sh"

config=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
plugin=$config/retro/plugin
data=${RETRO_DATA_DIR:-$config/plugins/data/retro-retro}

# manage runs a "claude plugin" command, and shows its output only if it fails.
manage() {
	output=$("$client" plugin "$@" 2>&1) || die "claude plugin $* failed: $output"
}

# installed reports whether the plugin is installed in a scope that matches $1.
installed() {
	manage list --json
	printf '%s' "$output" | tr -d ' \n' | grep -q "\"id\":\"retro@retro\"[^{}]*\"scope\":\"$1\""
}

install() {
	need_go
	echo "Building retro. The first build takes about a minute."
	mkdir -p "$config/retro"
	work=$(mktemp -d "$config/retro/install.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM
	"$root/scripts/stage.sh" "$work/new"
	[ ! -e "$plugin" ] || mv "$plugin" "$work/old"
	mv "$work/new" "$plugin"

	# Adding a marketplace again repoints it; removing it would delete the data.
	manage marketplace add "$plugin"
	# Claude Code keeps a copy of a plugin, which only a new install refreshes.
	if installed user; then
		manage uninstall --keep-data retro@retro
	fi
	manage install retro@retro

	read_version
	cat <<EOF
retro $version is installed, and works from your next Claude Code session.
  plugin  $plugin
  data    $data
To use retro-mcp in a terminal, add this line to your shell's profile:
  export PATH="\$PATH:$plugin/bin"
Then, in a project, "retro-mcp scan" shows what keeps failing there, and
"retro-mcp doctor" checks that retro is recording. Or without the PATH:
  "$plugin/bin/retro-mcp" doctor
EOF
}

uninstall() {
	if installed user; then
		manage uninstall --keep-data retro@retro
	fi
	# Removing the marketplace deletes the data of a plugin that is still installed.
	if installed '[a-z]*'; then
		die "retro is still installed for a project (see: claude plugin list). Run this there, then try again:
  claude plugin uninstall --keep-data --scope <project or local> retro@retro"
	fi
	manage marketplace list --json
	if printf '%s' "$output" | grep -q '"name": *"retro"'; then
		manage marketplace remove retro
	fi
	rm -rf "$plugin" "$cache/builds"
	echo "retro is uninstalled. Your memories are untouched, and its data is kept in $data"
}

client=${CLAUDE:-claude}
have "$client" ||
	die "Claude Code is needed, and $client was not found. Install it, or name it: make ${1-install} CLAUDE=/path/to/claude"

case ${1-} in
install | uninstall) "$1" ;;
*) die "usage: install.sh install | uninstall" ;;
esac
