// Package bench measures retro's binaries as whole processes. Each benchmark
// runs its subject and a yardstick in turn, and reports the ratio of their
// median times, which holds from machine to machine far better than a time.
// Run it with `make bench`; docs/performance.md has the targets and results.
package bench
