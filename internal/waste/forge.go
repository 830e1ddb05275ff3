package waste

import (
	"slices"
	"strings"

	"retro/internal/shell"
)

// isForge reports whether c talks to the site that has the project's pull requests and CI.
func isForge(c shell.Command) bool {
	return oneOf(c.Program(), "gh", "glab") ||
		c.Program() == "curl" && slices.ContainsFunc(c.Args(), func(arg string) bool { return containsAny(arg, "://api.github.com/", "/api/v4/") })
}

// A request is a command to the forge.
type request struct {
	shell.Command
	noun, verb string // "pr" and "view"; "api" and the endpoint
	text       string // the arguments, with a query or a list of fields among them
}

func requestOf(c shell.Command) (r request, ok bool) {
	if !isForge(c) {
		return r, false
	}
	r = request{Command: c, text: strings.Join(c.Args(), " ")}
	operands := append(c.Operands(), "", "")
	r.noun, r.verb = operands[0], operands[1]
	if r.noun == "api" || c.Program() == "curl" {
		r.noun, r.verb = "api", ""
		if i := slices.IndexFunc(operands, isEndpoint); i >= 0 {
			r.verb, _, _ = strings.Cut(operands[i], "?")
		}
	}
	return r, true
}

func isEndpoint(word string) bool {
	return word == "graphql" || strings.Contains(word, "/") && !strings.Contains(word, " ")
}

func (r request) isAbout(noun string, verbs ...string) bool {
	return r.noun == noun && oneOf(r.verb, verbs...)
}

// reaches reports whether r calls an endpoint with any of these in its path.
func (r request) reaches(parts ...string) bool {
	return r.noun == "api" && containsAny(r.verb, parts...)
}

func (r request) sends() bool {
	return r.Has("POST", "PATCH", "PUT", "-f", "-F", "--field", "--raw-field", "--input", "-d") && !r.Has("GET")
}

// readsLogs reports whether c fetches what a CI run printed.
func readsLogs(c shell.Command) bool {
	r, _ := requestOf(c)
	return r.isAbout("run", "view") && r.Has("--log", "--log-failed") || r.isAbout("run", "download") || r.isAbout("ci", "trace") ||
		r.reaches("/logs", "/annotations", "/trace")
}

// asksCI reports whether c asks how a CI run stands.
func asksCI(c shell.Command) bool {
	r, ok := requestOf(c)
	if !ok || readsLogs(c) {
		return false
	}
	return r.isAbout("pr", "checks") || r.isAbout("run", "list", "view", "watch") || r.isAbout("ci", "status", "list", "view", "get") ||
		r.isAbout("pr", "view") && strings.Contains(r.text, "statusCheckRollup") ||
		r.reaches("/actions/runs", "/actions/jobs", "/check-runs", "/pipelines")
}

// forgeChore returns the key of the chore that c is a part of, or "".
func forgeChore(c shell.Command) string {
	r, ok := requestOf(c)
	if !ok {
		return ""
	}
	views := r.isAbout("pr", "view") || r.isAbout("mr", "view")
	graph, comments := r.reaches("graphql"), r.reaches("/comments", "/reviews", "/discussions", "/notes")
	switch {
	case graph && strings.Contains(r.text, "mutation") && containsAny(r.text, "Review", "Comment"),
		comments && r.sends(), r.isAbout("pr", "comment"), r.isAbout("mr", "note"):
		return answerReviews
	case comments, (graph || views) && containsAny(r.text, "comments", "reviews", "reviewThreads", "latestReviews"):
		return fetchReviews
	case readsLogs(c):
		return inspectCI
	case r.isAbout("release", "create", "edit", "upload", "delete"),
		r.isAbout("workflow", "run") && containsAny(strings.ToLower(r.text), "release", "publish"):
		return release
	case r.reaches("/contents", "/git/trees"):
		return "files are fetched through the forge's API, one at a time"
	case r.noun == "project", graph && strings.Contains(r.text, "rojectV2"):
		return "the project board is kept by hand"
	}
	return ""
}
