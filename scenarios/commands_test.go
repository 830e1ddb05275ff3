package scenarios

import (
	"math"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// A command is a word of the script language, which doc.go describes.
type command struct {
	run              func(w *world, args []string)
	minArgs, maxArgs int
	negatable        bool // run looks at world.negated
}

const many = math.MaxInt

func commands() map[string]command {
	return map[string]command{
		"later":   {run: (*world).later, minArgs: 1, maxArgs: 1},
		"project": {run: (*world).project, minArgs: 1, maxArgs: 1},
		"setenv":  {run: (*world).setenv, minArgs: 1, maxArgs: many},
		"let":     {run: (*world).let, minArgs: 2, maxArgs: 2},
		"write":   {run: (*world).write, minArgs: 2, maxArgs: many},
		"append":  {run: (*world).appendLines, minArgs: 2, maxArgs: many},
		"replace": {run: (*world).replace, minArgs: 3, maxArgs: 3},
		"program": {run: (*world).program, minArgs: 2, maxArgs: 2},
		"install": {run: (*world).install},
		"files":   {run: (*world).files, minArgs: 1, maxArgs: 1},
		"faults":  {run: (*world).faults},

		"session":    {run: (*world).startSession, minArgs: 1, maxArgs: 1},
		"switch":     {run: (*world).switchSession, minArgs: 1, maxArgs: 1},
		"transcript": {run: (*world).startTranscripts, minArgs: 1, maxArgs: many},
		"sessions":   {run: (*world).inNewSessions, minArgs: 2, maxArgs: many},
		"prompt":     {run: (*world).prompt, minArgs: 1, maxArgs: 1},
		"reply":      {run: (*world).reply, minArgs: 1, maxArgs: 1},
		"shell":      {run: (*world).shell, minArgs: 2, maxArgs: 4},
		"edit":       {run: (*world).edit, minArgs: 1, maxArgs: 1},
		"compact":    {run: (*world).compact},
		"end":        {run: (*world).end},
		"hook":       {run: (*world).hook, minArgs: 1, maxArgs: 1},
		"tool":       {run: (*world).tool, minArgs: 1, maxArgs: 2, negatable: true},
		"retro-mcp":  {run: (*world).commandLine, maxArgs: many, negatable: true},
		"stumble":    {run: (*world).stumble, minArgs: 1, maxArgs: many},
		"learn":      {run: (*world).learn, maxArgs: 1},

		"told":   {run: (*world).checkTold, maxArgs: 1, negatable: true},
		"dialog": {run: (*world).checkDialog, maxArgs: 1, negatable: true},
		"says":   {run: (*world).checkSays, minArgs: 1, maxArgs: 1, negatable: true},
		"field":  {run: (*world).checkField, minArgs: 2, maxArgs: 2, negatable: true},
		"fields": {run: (*world).checkFields, minArgs: 2, maxArgs: many},
		"status": {run: (*world).checkStatus, minArgs: 1, maxArgs: 1},
		"fits":   {run: (*world).checkFits},
	}
}

// scriptCommands is the commands in the form that testscript takes.
func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	cmds := map[string]func(*testscript.TestScript, bool, []string){}
	for name := range commands() {
		cmds[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			w := ts.Value(worldKey{}).(*world)
			w.ts, w.negated = ts, negated
			w.run(name, args)
		}
	}
	return cmds
}

// run runs a command, once it has checked how the command is used.
func (w *world) run(name string, args []string) {
	c, known := commands()[name]
	switch {
	case !known:
		w.ts.Fatalf("unknown command %q", name)
	case w.negated && !c.negatable:
		w.ts.Fatalf("%s cannot follow !", name)
	case len(args) < c.minArgs || len(args) > c.maxArgs:
		w.ts.Fatalf("%s does not take %d arguments: see doc.go", name, len(args))
	}
	if last := len(args) - 1; last >= 0 && strings.HasPrefix(args[last], "<") {
		args = slices.Clone(args)
		args[last] = strings.TrimSuffix(w.expand(w.ts.ReadFile(args[last][1:])), "\n")
	}
	c.run(w, args)
}
