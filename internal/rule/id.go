package rule

import (
	"fmt"
	"slices"
	"strings"
)

// MaxID is the longest id, in bytes.
const MaxID = 64

// CheckID refuses an id that is not safe as a file name on every system.
func CheckID(id string) error {
	odd := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_' }
	device := slices.Contains([]string{"con", "prn", "aux", "nul"}, id) || len(id) == 4 && id[3] <= '9' && (id[:3] == "com" || id[:3] == "lpt")
	if id == "" || len(id) > MaxID || id[0] == '-' || strings.ContainsFunc(id, odd) || device {
		return fmt.Errorf("%.70q is not a lesson's id: use up to %d lower-case letters, digits and dashes, such as make-check-missing", id, MaxID)
	}
	return nil
}
