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

if have npm; then
	# The tools are kept outside the checkout, whose plugin has no dependencies.
	typescript=7.1.2 oxlint=1.99.0 node_types=26.6.12
	tools=$cache/javascript/$typescript-$oxlint-$node_types
	npm install --loglevel=error --ignore-scripts --no-audit --no-fund --no-update-notifier --no-save --prefer-offline \
		--prefix "$tools" typescript@$typescript oxlint@$oxlint @types/node@$node_types >&2
	"$tools/node_modules/.bin/tsc" --noEmit --strict --allowJs --checkJs --target es2023 --lib es2023 --module nodenext \
		--typeRoots "$tools/node_modules/@types" --types node opencode/index.js
	"$tools/node_modules/.bin/oxlint" --deny-warnings --deny correctness --deny suspicious opencode
else
	[ -z "${CI-}" ] || die "CI must check the JavaScript, which needs npm"
	echo "SKIPPED: the checks of the JavaScript, which need npm" >&2
fi

imports=$(go list -buildvcs=false -deps ./cmd/retro-hook)
case $imports in *mark3labs/mcp-go*)
	die "retro-hook links mcp-go, whose start-up cost every tool call would pay"
	;;
esac
