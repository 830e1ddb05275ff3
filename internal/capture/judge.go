package capture

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/secret"
	"retro/internal/session"
	"retro/internal/shell"
)

// judge is [secret.Judge], with what a call shows besides its line.
func judge(raw session.RawCall, action session.Action, script shell.Script) secret.Verdict {
	if i := slices.IndexFunc(action.Paths, redact.SecretFile); i >= 0 { // a patch in the line writes it
		return secret.Verdict{Exposure: secret.Printed, Writes: true, Command: session.Withheld + " > " + action.Paths[i]}
	}
	verdict := secret.Judge(action.Command, script, holders(raw, script)...)
	if len(script) == 1 && script[0].IsBareShell() && !strings.Contains(action.Command, "<<") { // what is typed into it is not seen
		verdict.Exposure = secret.Printed
	}
	return verdict
}

// holders returns the words of a line that name a file with secrets, though their names do not show it:
// the saved output of a call in the background, and a file such as "config" in ~/.kube.
func holders(raw session.RawCall, script shell.Script) (words []string) {
	tasks, savesTasks := raw.Dialect.(session.TaskSaver)
	dir := filepath.ToSlash(raw.Cwd)
	for _, c := range script {
		if c.Program() == "cd" && c.Subcommand() != "" {
			to := c.Subcommand()
			if strings.IndexAny(to, "/~$") == 0 {
				dir = ""
			}
			dir = path.Join(dir, to)
		}
		isHidden := strings.Contains("/"+dir, "/.") // as the folders of credentials are, which spares most calls the search
		for _, names := range [...][]string{c.Args(), c.Reads} {
			for _, name := range names {
				if savesTasks && tasks.IsTaskOutput(name) || isHidden && redact.SecretFile(dir+"/"+name) && !redact.SecretFile("any/"+name) {
					words = append(words, name)
				}
			}
		}
	}
	return words
}
