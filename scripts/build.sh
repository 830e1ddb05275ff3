#!/bin/sh
# Usage: build.sh FOLDER [OS/ARCH]
#
# Builds retro-hook and retro-mcp into FOLDER, for a target or else this machine.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/lib.sh"

need_go
read_version || die "there is no version in .claude-plugin/plugin.json"
mkdir -p "$1"
out=$(CDPATH='' cd -- "$1" && pwd)

# A launcher builds in the environment of whatever project is open.
export CGO_ENABLED=0 GOWORK=off GOOS='' GOARCH='' GOFLAGS=-mod=readonly
if [ -n "${2-}" ]; then
	# The programs will run on other processors than the builder's.
	export GOOS="${2%/*}" GOARCH="${2#*/}" GOAMD64=v1 GOARM64=v8.0
fi

exec go build -C "$root" -trimpath -buildvcs=false \
	-ldflags "-s -w -X retro/internal/version.Version=$version" \
	-o "$out/" ./cmd/retro-hook ./cmd/retro-mcp
