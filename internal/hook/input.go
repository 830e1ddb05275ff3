package hook

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"retro/internal/host"
)

// inputWait is how long the input may stay silent without ending, and
// inputLimit how long it may take in all.
const inputWait, inputLimit = time.Second, 5 * time.Second

var errSilent = errors.New("the input fell silent")

// readPayload reads in to its end. If it falls silent instead, what has come
// so far is the payload.
func readPayload(in io.Reader) (string, error) {
	var payload strings.Builder
	chunk, began := make([]byte, 64<<10), time.Now()
	for time.Since(began) < inputLimit {
		n, err := readSoon(in, chunk)
		switch size := payload.Len() + n; {
		case size > host.MaxRecord:
			return "", fmt.Errorf("the payload is over the limit of %d MiB", host.MaxRecord>>20)
		case size > len(chunk):
			// Untouched memory costs nothing, and growing step by step would copy.
			payload.Grow(host.MaxRecord - payload.Len())
		}
		payload.Write(chunk[:n])
		if errors.Is(err, io.EOF) || errors.Is(err, errSilent) {
			break
		} else if err != nil {
			return "", err
		}
	}
	return payload.String(), nil
}

// readAside is readSoon for any reader. After errSilent, chunk may still be written to.
func readAside(in io.Reader, chunk []byte) (int, error) {
	type result struct {
		n   int
		err error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				done <- result{0, fmt.Errorf("panic: %v", p)}
			}
		}()
		n, err := in.Read(chunk)
		done <- result{n, err}
	}()
	select {
	case r := <-done:
		return r.n, r.err
	case <-time.After(inputWait):
		return 0, errSilent
	}
}
