package claude

import (
	"errors"
	"os"

	"retro/internal/rule"
)

// Export implements [host.Exporter]. A SessionStart hook is given a file that the shell runs before each call.
func (env Env) Export(setUp rule.Shell) (bool, error) {
	path := env("CLAUDE_ENV_FILE")
	if path == "" {
		return false, nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return false, err
	}
	// It starts a line of its own, in case another hook left one unfinished.
	_, err = f.WriteString("\n" + setUp.Script())
	err = errors.Join(err, f.Close())
	return err == nil, err
}
