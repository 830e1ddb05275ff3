package project

import (
	"syscall"
	"time"
)

// birth returns a file's number and when it was made. The time is zero if it is unknown.
func birth(path string) (number uint64, born time.Time) {
	var stat syscall.Stat_t
	if err := syscall.Stat(path, &stat); err != nil || stat.Birthtimespec.Sec <= 0 {
		return 0, time.Time{}
	}
	return stat.Ino, time.Unix(stat.Birthtimespec.Unix())
}
