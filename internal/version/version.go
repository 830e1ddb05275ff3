// Package version holds the release that a binary was built from.
package version

// Dev is the version of a plain `go build`.
const Dev = "dev"

// Version is set by the build from .claude-plugin/plugin.json.
var Version = Dev
