//go:build !linux

package stress

import "testing"

func TestFaults(t *testing.T) {
	t.Skipf("these tests need Linux's inotify and terminals (long: %t, seed: %d)", *long, *seed)
}
