package project

import (
	"time"

	"golang.org/x/sys/unix"
)

// birth returns a file's number and when it was made. The time is zero if it is unknown.
func birth(path string) (number uint64, born time.Time) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 || stat.Btime.Sec <= 0 {
		return 0, time.Time{}
	}
	return stat.Ino, time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
}
