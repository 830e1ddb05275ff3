// Package english words numbers for people and for the agent.
package english

import "strconv"

// Count is a number with its noun: "1 session", "2 sessions".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
