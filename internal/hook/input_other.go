//go:build !unix

package hook

import "io"

// readSoon reads, or gives errSilent after inputWait.
func readSoon(in io.Reader, chunk []byte) (int, error) { return readAside(in, chunk) }
