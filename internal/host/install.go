package host

import "context"

// An Installer is a Host with which retro can register itself.
type Installer interface {
	// IsPresent reports whether the host is on this machine.
	IsPresent() bool
	// IsInstalled reports whether retro is registered with it.
	IsInstalled() bool
	// Install registers the built plugin in dir, which stays where it is. It is safe
	// to repeat, and leaves the rest of the host's settings byte for byte.
	Install(ctx context.Context, dir string) (Installation, error)
	// Uninstall takes that back. It deletes no data, and nothing in dir.
	Uninstall(ctx context.Context) (Installation, error)
}

// An Installation is what was done, and what the person must still do, in a sentence each.
// A command is in single quotes, or ends a ToDo after a colon, with no full stop.
type Installation struct{ Did, ToDo []string }

// A Profiler is an Installer that can have several settings folders, of which variables choose one.
type Profiler interface {
	// Profile returns the one that the host uses under env.
	Profile(env Env) Profile
}

// A Profile is one of a host's settings folders.
type Profile struct {
	Dir         string
	Variables   []string // those that choose it; the first names it outright
	IsInstalled bool
}
