#!/bin/sh
# Usage: [FUZZTIME=10s] fuzz.sh [go test flags]
#
# Runs every fuzz target, one at a time, and ends by naming those that failed.
# Go saves a failing input under the package's testdata/fuzz: commit it with the fix.
set -eu

cd -- "$(dirname -- "$0")/.."

failed=
for package in $(grep -rl --include='*_test.go' '^func Fuzz' cmd internal | sed 's|/[^/]*$||' | sort -u); do
	targets=$(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*/\1/p' "$package"/*_test.go)
	for target in $targets; do
		echo "== $package $target"
		# Left alone, Go may spend all the time on shrinking one input that is merely new.
		go test "./$package" -run '^$' -fuzz "^$target\$" -fuzztime "${FUZZTIME:-10s}" -fuzzminimizetime 1s "$@" ||
			failed="$failed $package:$target"
	done
done
[ -z "$failed" ] || {
	echo "FAILED:$failed" >&2
	exit 1
}
