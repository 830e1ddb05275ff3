package waste

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/session"
	"retro/internal/shell"
)

// The keys of waits: what the agent waits for.
const (
	forCI     = "CI"
	forServer = "a server"
	forJob    = "a background job"
)

// minSleep is the shortest sleep that is a wait. A shorter one lets a process start or die.
const minSleep = 3 * time.Second

// waits finds the calls that sleep, or that ask again whether something has finished.
func waits(calls []call) (found []finding) {
	type poll struct{ agent, question string }
	asked := map[poll]*call{} // since the agent last did anything else
	for i := range calls {
		c := &calls[i]
		if lost, ok := sleepCost(c); ok {
			found = append(found, finding{habit: habit{Wait, awaited(calls[i:])}, call: c, shown: waitIn(c), lost: lost})
			continue
		}
		question, key := polled(c)
		if question == "" {
			if c.Kind != session.Call || c.ChangedFile() || len(asked) > 0 && slices.ContainsFunc(c.script, mayChangeFiles) {
				clear(asked)
			}
			continue
		}
		p := poll{agent: c.AgentID, question: question}
		if earlier := asked[p]; earlier != nil {
			found = append(found, finding{habit: habit{Wait, key}, call: c, shown: c.line, lost: c.cost, since: earlier})
		}
		asked[p] = c
	}
	return found
}

// sleepCost returns what a call lost by sleeping, and whether it slept.
func sleepCost(c *call) (lost session.Cost, ok bool) {
	if !slices.ContainsFunc(c.script, isSleep) {
		return lost, false
	}
	var slept time.Duration
	for _, command := range c.script {
		if isSleep(command) {
			slept += sleepTime(command)
		}
	}
	switch {
	case slept < minSleep && loopIn(c.line) == "":
		return lost, false
	case slices.ContainsFunc(c.script, func(c shell.Command) bool { return verifies(c) || mayChangeFiles(c) && !asksCI(c) && !asksServer(c) }):
		// The rest of the call was work.
		return session.Cost{Seconds: min(slept.Seconds(), c.cost.Seconds)}, true
	}
	return c.cost, true
}

// waitIn returns the line of a call that sleeps, from where the wait starts.
func waitIn(c *call) string {
	return cmp.Or(loopIn(c.line), c.from(c.script[slices.IndexFunc(c.script, isSleep)]))
}

// loopIn returns line from the start of a loop that sleeps, or "".
func loopIn(line string) string {
	before, after, _ := strings.Cut(line, "sleep ")
	start := max(strings.LastIndex(before, "until "), strings.LastIndex(before, "while "), strings.LastIndex(before, "for "))
	if start < 0 || !strings.Contains(after, "done") {
		return ""
	}
	return line[start:]
}

func isSleep(c shell.Command) bool { return oneOf(c.Program(), "sleep", "Start-Sleep") }

// sleepTime is how long c sleeps, or 0 if a variable decides that.
func sleepTime(c shell.Command) time.Duration {
	length := c.Subcommand()
	if c.Has("-Milliseconds") {
		length += "ms"
	} else if _, err := strconv.ParseFloat(length, 64); err == nil {
		length += "s"
	}
	d, err := time.ParseDuration(length)
	if err != nil {
		return 0
	}
	return max(d, 0)
}

// awaited says what the first of the calls sleeps for. After a bare sleep, the agent's next call tells.
func awaited(calls []call) string {
	const lookAhead = 8 // calls, among which are those of other agents
	for _, c := range calls[:min(len(calls), lookAhead)] {
		switch {
		case c.AgentID != calls[0].AgentID:
		case slices.ContainsFunc(c.script, func(c shell.Command) bool { return isForge(c) || asksCI(c) }):
			return forCI
		case slices.ContainsFunc(c.script, asksServer), containsAny(c.line, " dev ", " serve", " start", "server"):
			return forServer
		case c.Op != session.Shell, slices.ContainsFunc(c.script, func(c shell.Command) bool { return !c.IsGlue() }):
			return forJob
		}
	}
	return forJob
}

// polled returns a text that is the same for calls that ask after the same
// unfinished thing, and the key of that wait. It is "" for any other call.
func polled(c *call) (question, key string) {
	if c.Op == session.Background {
		return c.Tool + string(c.Input), forJob
	}
	for _, command := range c.script {
		// Watching blocks until the end, which is the cure for polling.
		if asksCI(command) && !command.Has("watch", "--watch") {
			return strings.Join(command.Words, " "), forCI
		}
	}
	return "", ""
}

func asksServer(c shell.Command) bool {
	return oneOf(c.Program(), "curl", "wget", "nc", "lsof", "ss", "netstat", "pg_isready", "docker", "docker-compose", "podman", "kubectl",
		"systemctl", "Invoke-WebRequest", "Invoke-RestMethod")
}
