package claude

import (
	"errors"
	"os"
	"strings"
)

// Export sets a variable for the session's later shell calls. It works only in
// a SessionStart hook, which is given a file that the shell will read.
func (env Env) Export(name, value string) error {
	path := env("CLAUDE_ENV_FILE")
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// It starts a line of its own, in case another hook left one unfinished.
	_, err = f.WriteString("\nexport " + name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'\n")
	return errors.Join(err, f.Close())
}
