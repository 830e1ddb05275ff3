#!/bin/sh
# Usage: test.sh [go test flags]
#
# Runs every test that this machine can, and ends by naming what it could not.
# Under CI, leaving anything out is a failure.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/lib.sh"

left_out=
leave_out() {
	[ -z "${CI-}" ] || die "CI must run $1"
	left_out="${left_out}SKIPPED: $1
"
}

need_go
cd "$root"

compiler=$(go env CC)
if [ "$(go env GOOS)" = darwin ] || { [ "$(go env CGO_ENABLED)" = 1 ] && have "${compiler%% *}"; }; then
	set -- -race "$@"
else
	leave_out "the race detector, which needs cgo and a C compiler"
fi

for client in claude codex opencode; do
	scripts/test-client.sh $client fetch >/dev/null ||
		leave_out "the end-to-end tests that need $client from npm"
done

have "${CHROMIUM:-chromium}" || have chromium-browser || have google-chrome ||
	leave_out "the report's browser test, which needs Chromium (CHROMIUM=/path/to/it)"

status=0
# With two cores and a cold cache, a package can outlast the default ten minutes.
go test -timeout 60m "$@" ./... || status=$?
printf '%s' "$left_out" >&2
exit $status
