package project

import (
	"os"
	"syscall"
	"time"
)

// birth returns a file's number and when it was made. The time is zero if it is unknown.
func birth(path string) (number uint64, born time.Time) {
	f, err := os.Open(path)
	if err != nil {
		return 0, time.Time{}
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	if err := syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info); err != nil {
		return 0, time.Time{}
	}
	return uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow), time.Unix(0, info.CreationTime.Nanoseconds())
}
