package compat

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// What the world holds, in every release's fixtures.
const (
	makeAdvice  = "Run make test: the Makefile has no check target."
	guardAdvice = "Let the commit hooks run, and fix what they report."

	// The line ends, the comment and the unknown key have to survive a revert.
	originalMemory = "---\r\nname: deploys\r\ndescription: Deploys go out on Tuesdays\r\ntype: project\r\nowner: platform # by hand\r\n---\r\n\r\nAsk before a deploy – always.\r\n"
	originalIndex  = "# Memory\n\nKept by hand.\n\n- [Deploys](deploys.md) — Deploys go out on Tuesdays\n"
	pendingBody    = "Install packages with pnpm, never with npm."
)

var (
	makeCheck   = exits(2, "make check", "make: *** No rule to make target 'check'.  Stop.")
	makeTest    = shell("make test", "ok  \tshop/cart\t0.012s")
	noFlake     = exits(127, "flake9 src", "/bin/bash: line 1: flake9: command not found")
	noYAML      = exits(1, "python3 seed.py", "ModuleNotFoundError: No module named 'yaml'")
	skipHooks   = shell("git add -A && git commit -m 'Raise the rate' --no-verify", "[main 3f2a1bc] Raise the rate")
	loggedWhole = []string{"imported", "processed", "retro-done", "advised", "waiting", "retro-open", "killed"}
)

// work makes enough calls for a session to be worth a retro.
func (s *session) work() {
	s.run(call{Tool: "Edit", Input: edit("RATE = 0.2", "RATE = 0.25"), Ends: succeeds})
	s.run(call{Tool: "Write", Input: object{"file_path": "/home/dev/shop/NEWS.md", "content": "Größere Steuer, 税\n"}, Ends: succeeds})
	s.run(makeTest)
	s.run(shell("git commit -am 'Raise the rate'", "[main 3f2a1bc] Raise the rate"))
}

func report(id string, from, to int, signatures ...string) object {
	return object{
		"id": id, "statement": "The agent keeps running into " + id + ".", "steps": []int{from, to}, "confidence": 0.8,
		"proposal": object{"target": "CLAUDE.md", "change": "Say how to avoid " + id + "."}, "signatures": signatures,
	}
}

// nextSecond waits until steps, whose times are whole seconds, are later than all before.
func nextSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }

// live uses retro for a while. Each session is named for the state in which it is left.
func (w *world) live() {
	writeFile(w.t, filepath.Join(w.project, "CLAUDE.md"), "Run `make check` before each commit.\n")
	writeFile(w.t, filepath.Join(w.project, "retro.config.json"), "{\n  // Small team.\n  \"batch_min_sessions\": 2,\n}\n")
	writeFile(w.t, filepath.Join(w.memory, "deploys.md"), originalMemory)
	writeFile(w.t, filepath.Join(w.memory, "MEMORY.md"), originalIndex)
	w.importSession()
	w.sweepSession()
	w.firstRetro()

	nextSecond()
	s := w.start("advised", "Add a coupon field.")
	s.run(makeCheck)
	s.run(makeTest)
	s.announce(skipHooks)
	s.work()
	s.end()

	nextSecond()
	s = w.start("waiting", "Seed the database.")
	s.run(noYAML)
	s.run(corpus["edit-not-found"])
	s.run(shell("cat build.log", strings.Repeat("a long line of output\n", 400)))
	s.run(call{"Bash", object{"command": "rm -rf build"}, denied, "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\nkeep the build"})
	s.hook("UserPromptSubmit", object{"prompt": "No, use pnpm."})
	use := s.use(shell("git log -1", ""))
	use["tool_use_id"], use["agent_id"], use["agent_type"], use["tool_response"] = "toolu_sub", "a1", "Explore", object{"stdout": "Raise the rate"}
	s.hook("PostToolUse", use)
	s.hook("PreCompact", object{"trigger": "auto"})
	s.work()
	s.end()

	nextSecond()
	srv := w.serve()
	s = w.start("retro-open", "Look at the orders table.")
	s.ask(srv, "log_chronicle", object{"tag": "DECISION", "text": "Keep orders in SQLite.", "detail": "No server to start."})
	s.ask(srv, "log_chronicle", object{"tag": "USER-CORRECTION", "text": "Packages come from pnpm."})
	s.ask(srv, "log_chronicle", object{"summary": "Chose a store for orders."})
	s.ask(srv, "get_batch_snapshot", object{})
	s.ask(srv, "list_lessons", object{})
	s.ask(srv, "propose_memory", object{"action": "new", "name": "use-pnpm", "type": "feedback", "description": "Packages come from pnpm", "body": pendingBody})
	srv.stop()

	nextSecond()
	s = w.start("killed", "Start the server.")
	s.work()
	s.announce(shell("npm run dev", ""))
}

func (w *world) importSession() {
	var lines strings.Builder
	at := time.Now().UTC().Add(-72 * time.Hour)
	add := func(role string, content any) {
		at = at.Add(time.Second)
		lines.WriteString(encode(w.t, object{
			"type": role, "uuid": at.Format("record-150405"), "timestamp": at.Format(time.RFC3339), "sessionId": "imported",
			"cwd": w.project, "message": object{"role": role, "content": content},
		}) + "\n")
	}
	add("user", "Check the cart.")
	for _, c := range []call{makeCheck, makeTest} {
		id := at.Format("toolu_150405")
		add("assistant", []object{{"type": "text", "text": "I will run the checks."}, {"type": "tool_use", "id": id, "name": c.Tool, "input": c.Input}})
		add("user", []object{{"type": "tool_result", "tool_use_id": id, "content": c.Output, "is_error": c.Ends == fails}})
	}
	add("assistant", []object{{"type": "text", "text": "The tests pass."}})
	writeFile(w.t, filepath.Join(w.hostDir, "imported.jsonl"), lines.String())
	w.terminal("import")
}

func (w *world) sweepSession() {
	s := w.start("swept", "Is the build green?")
	s.run(makeCheck)
	s.run(noYAML)
	s.end()
	log, longAgo := filepath.Join(w.data, "events-swept.jsonl"), time.Now().AddDate(-1, 0, 0)
	check(w.t, os.Chtimes(log, longAgo, longAgo))
	defer w.serve().stop() // it sweeps as it starts
	for range 100 {
		if _, err := os.Stat(log); err != nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	w.t.Fatal("the old log was not swept")
}

func (w *world) firstRetro() {
	nextSecond()
	s := w.start("processed", "Raise the tax rate, lint and commit.")
	for _, c := range []call{makeCheck, makeTest, noFlake, noYAML, skipHooks} {
		s.run(c)
	}
	s.work()
	s.end()

	srv := w.serve()
	defer srv.stop()
	s = w.start("retro-done", "/retro")
	s.ask(srv, "get_batch_snapshot", object{})
	s.ask(srv, "get_session_steps", object{"session": "processed"})
	s.ask(srv, "record_lessons", object{"session": "processed", "lessons": []object{
		report("make-check", 2, 3, signatureOf(w.t, makeCheck)),
		report("no-flake", 4, 4, signatureOf(w.t, noFlake)),
		report("no-yaml", 5, 5, signatureOf(w.t, noYAML)),
		report("skipped-hooks", 6, 6),
		report("put-off", 7, 8),
	}})
	s.approve(srv, "decide_lessons", object{"decisions": []object{
		{"id": "make-check", "decision": "accept", "advice": makeAdvice},
		{"id": "skipped-hooks", "decision": "accept", "advice": guardAdvice, "guard": "git commit --no-verify"},
		{"id": "no-flake", "decision": "reject"},
		{"id": "put-off", "decision": "later"},
	}})
	s.changeMemory(srv, object{"action": "strengthen", "name": "deploys", "description": "Deploys go out on Thursdays", "body": "Never deploy on a Friday.", "evidence": "Said twice."})
	s.ask(srv, "mark_retro_done", object{})
	s.end()
}

func (s *session) changeMemory(srv *server, request object) {
	s.t.Helper()
	proposed := decode[proposal](s.t, s.ask(srv, "propose_memory", request))
	s.approve(srv, "apply_memory", object{"proposal_ids": []string{proposed.ID}})
}
