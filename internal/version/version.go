// Package version holds the release that a binary was built from.
package version

// Version is set by the build from .claude-plugin/plugin.json. A plain
// `go build` leaves it at "dev".
var Version = "dev"
