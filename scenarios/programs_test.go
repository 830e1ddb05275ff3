package scenarios

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"retro/internal/cli"
	"retro/internal/host/claude/plugin"
)

func (w *world) hook(args []string) {
	answer := w.host.Pipe(args[0])
	w.told = gjson.Get(answer, "hookSpecificOutput.additionalContext").Str
	w.print(answer, "")
}

func (w *world) tool(args []string) {
	input := json.RawMessage("{}")
	if len(args) == 2 {
		input = json.RawMessage(args[1])
	}
	w.expectJSON(string(input)) // or "! tool" would pass on a slip in the script
	var result json.RawMessage
	dialog, err := w.session().Use(w.tb.Context(), args[0], input, &result)
	w.dialog = dialog
	if err != nil {
		w.print("", err.Error()+"\n")
		w.expect(false, "the tool failed")
		return
	}
	var indented bytes.Buffer
	w.ts.Check(json.Indent(&indented, result, "", "  "))
	w.print(indented.String()+"\n", "")
	w.expect(true, "the tool succeeded")
}

func (w *world) commandLine(args []string) {
	var stdout, stderr strings.Builder
	env := func(key string) string {
		if key == "CLAUDE_PROJECT_DIR" { // in place of the working folder, which all scripts share
			return w.host.Project
		}
		return w.host.Vars[key]
	}
	app := cli.App{
		Host: plugin.New(env), Env: env,
		Now:    func() time.Time { return w.host.Now },
		Stdin:  strings.NewReader(""),
		Stdout: &stdout,
		Stderr: &stderr,
	}
	w.status = app.Run(w.tb.Context(), args)
	w.print(stdout.String(), stderr.String())
	w.expect(w.status == 0, "retro-mcp exited with %d", w.status)
}
