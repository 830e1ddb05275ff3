# shellcheck shell=sh disable=SC2034,SC2154
# Shared by the scripts in this folder, which set $root to the checkout first.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/retro

die() {
	printf 'retro: %s\n' "$*" >&2
	exit 1
}

have() {
	command -v "$1" >/dev/null 2>&1
}

need_go() {
	have go || die "Go is needed, and there is no go on the PATH. Get it from https://go.dev/dl/."
}

# read_version sets $version from the plugin's manifest, without a subprocess.
read_version() {
	while read -r version; do
		case $version in '"version":'*)
			version=${version#*:*\"}
			version=${version%%\"*}
			return 0
			;;
		esac
	done <"$root/.claude-plugin/plugin.json"
	return 1
}
