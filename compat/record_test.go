package compat

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("pins a release, with -record and -into")
	}
	r := release{dir: filepath.Join("testdata", *into)}
	if _, err := os.Stat(r.dir); *into == "" || err == nil {
		t.Fatal("-into must name a folder that testdata does not have yet: fixtures are kept for good")
	}
	for name, c := range corpus {
		t.Run(name, func(t *testing.T) { r.save(t, "failures/"+name+".json", recordFailure(t, c)) })
	}
	w := newWorld(t)
	w.live()
	for path, text := range w.capture() {
		writeFile(t, filepath.Join(r.dir, "world", path), text)
	}
	r.recorded = time.Now().UTC()
	writeFile(t, filepath.Join(r.dir, "recorded.txt"), r.recorded.Format(time.RFC3339Nano))

	r.save(t, "tools.json", newWorld(t).serve().request("tools/list", object{}))
	r.save(t, "settings.json", recordSettings(t))
	r.save(t, "commands.json", recordCommands(t, r))
	w = r.world(t)
	r.save(t, "answers.json", json.RawMessage(w.place.Abstract(encode(t, w.answers()))))
}

// signatureOf returns the signature that the programs give a failing call.
func signatureOf(t *testing.T, c call) string {
	t.Helper()
	w := newWorld(t)
	w.start("once", "Try it.").run(c)
	w.start("twice", "Try it again.").run(c)
	out, _ := w.terminal("scan", "--json")
	found := decode[struct{ Recurring []struct{ Signature string } }](t, out).Recurring
	if len(found) != 1 {
		t.Fatalf("want one recurring failure, got %s", out)
	}
	return found[0].Signature
}

func recordFailure(t *testing.T, c call) failure {
	t.Helper()
	f := failure{Call: c, Signature: signatureOf(t, c), Files: files{}}
	w := newWorld(t)
	w.env = append(w.env, "RETRO_CHRONICLE=false", "RETRO_HEARTBEAT_MS=0")
	s := w.start("cited", "Try it.")
	s.run(c)
	srv := w.serve()
	s.ask(srv, "record_lessons", object{"session": s.id, "lessons": []object{report("pinned", 2, 2, f.Signature)}})
	f.OpenLesson = readFile(t, filepath.Join(w.root, openLessonPath))
	s.approve(srv, "decide_lessons", object{"decisions": []object{{"id": "pinned", "decision": "accept", "advice": pinnedAdvice}}})
	srv.stop()
	s.end()
	s = w.start("uncited", "Try it again.")
	s.run(c)
	s.end()
	for path, text := range w.capture() {
		if !strings.Contains(path, "/prompts/") { // the world has those once
			f.Files[path] = text
		}
	}
	return f
}

func recordSettings(t *testing.T) (settings []setting) {
	t.Helper()
	for _, s := range newWorld(t).settings() {
		other := "haiku" // a model, and as good a folder's name as any
		if n, err := strconv.Atoi(s.Value); err == nil {
			other = strconv.Itoa(n + 1)
		} else if on, err := strconv.ParseBool(s.Value); err == nil {
			other = strconv.FormatBool(!on)
		}
		settings = append(settings, setting{Key: s.Key, Variable: "RETRO_" + strings.ToUpper(s.Key), Default: s.Value, Other: other})
	}
	return settings
}

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z]+)  `)
	flagInHelp    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z-]+)(?: (DIR|FILE))?`)
)

func recordCommands(t *testing.T, r release) (runs []invocation) {
	t.Helper()
	lines := [][]string{{"--help"}, {"--version"}, {"no-such-command"}}
	help, _ := newWorld(t).terminal("--help")
	for _, command := range commandInHelp.FindAllStringSubmatch(help, -1) {
		name := command[1]
		lines = append(lines, []string{name})
		help, _ := newWorld(t).terminal(name, "--help")
		for _, flag := range flagInHelp.FindAllStringSubmatch(help, -1) {
			short, long, value := flag[1], flag[2], flag[3]
			line := []string{name, long}
			switch {
			case long == "--transcripts":
				line = append(line, "{ROOT}/home/.claude/projects")
			case value == "DIR":
				line = append(line, "{ROOT}/shop")
			case value == "FILE":
				line = append(line, outFile)
			}
			lines = append(lines, line)
			if short != "" {
				lines = append(lines, []string{name, short})
			}
		}
	}
	for _, line := range lines {
		runs = append(runs, r.world(t).invoke(line))
	}
	return runs
}
