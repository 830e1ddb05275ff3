//go:build !linux && !darwin && !windows

package project

import "time"

// birth is unknown on this system, so a project is known by its path alone.
func birth(string) (number uint64, born time.Time) { return 0, time.Time{} }
