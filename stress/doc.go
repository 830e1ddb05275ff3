// Package stress tests the built programs under load and under faults: many
// writers, kills, a full disk, damaged files and odd input.
//
// The tests are short by default. `go test ./stress -long` runs them at full
// size, and -seed picks other moments to kill at. They run on Linux only.
package stress
