#!/bin/sh
# Runs the static checks. $GOLANGCI_LINT names the linter; without it, the pinned
# version is built from source, which takes a few minutes once.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/lib.sh"

need_go
cd "$root"

go vet ./...

# No test runs on these systems, so at least the programs must compile. Unlike
# go vet, this leaves out the tests, and shares its cache with make dist.
for system in darwin windows; do
	CGO_ENABLED=0 GOOS=$system GOARCH=amd64 go build -trimpath -buildvcs=false ./cmd/...
done

if [ -n "${GOLANGCI_LINT-}" ]; then
	"$GOLANGCI_LINT" run --allow-parallel-runners ./...
else
	go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0 run --allow-parallel-runners ./...
fi

imports=$(go list -buildvcs=false -deps ./cmd/retro-hook)
case $imports in *mark3labs/mcp-go*)
	die "retro-hook links mcp-go, whose start-up cost every tool call would pay"
	;;
esac
