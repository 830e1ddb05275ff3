package hook

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"retro/internal/claude"
)

// inputWait is how long the input may stay silent without ending.
const inputWait = time.Second

// readPayload reads in to its end. If it falls silent instead, what has come
// so far is the payload.
func readPayload(in io.Reader) (string, error) {
	var (
		mu      sync.Mutex
		payload strings.Builder
		done    = make(chan error, 1)
	)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				done <- fmt.Errorf("panic: %v", p)
			}
		}()
		chunk := make([]byte, 64<<10)
		for {
			n, err := in.Read(chunk)
			if payload.Len()+n > claude.MaxRecord {
				done <- fmt.Errorf("the payload is over the limit of %d MiB", claude.MaxRecord>>20)
				return
			}
			mu.Lock()
			if payload.Len()+n > len(chunk) {
				// Untouched memory costs nothing, and growing step by step would copy.
				payload.Grow(claude.MaxRecord - payload.Len())
			}
			payload.Write(chunk[:n])
			mu.Unlock()
			if err != nil {
				done <- err
				return
			}
		}
	}()
	for seen := 0; ; {
		select {
		case err := <-done:
			if !errors.Is(err, io.EOF) {
				return "", err
			}
			return payload.String(), nil
		case <-time.After(inputWait):
			mu.Lock()
			text := payload.String()
			mu.Unlock()
			if len(text) == seen || strings.HasSuffix(strings.TrimSpace(text), "}") {
				return text, nil
			}
			seen = len(text)
		}
	}
}
