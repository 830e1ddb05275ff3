package simtest

import (
	"flag"
	"testing"
)

// FixSeed makes a property test repeatable, unless -rapid.seed asks for another run.
func FixSeed(tb testing.TB) {
	tb.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		Must(tb, seed.Set("1"))
	}
}
