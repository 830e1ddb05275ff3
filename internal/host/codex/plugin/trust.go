package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"retro/internal/host"
	"retro/internal/host/program"
	"retro/internal/textfile"
)

const (
	manifest  = ".codex-plugin/plugin.json"
	hooksFile = ".codex-plugin/hooks.json"
)

// A hookState is what Codex makes of one of retro's hooks.
type hookState struct {
	EventName, PluginID, TrustStatus string
	Enabled                          bool
}

// askHooks asks Codex about retro's hooks. Trust holds for a hash of the
// plugin's files that only Codex can work out.
func (h Host) askHooks(ctx context.Context, workDir string) ([]hookState, error) {
	path := h.client()
	if path == "" {
		return nil, errNoCodex
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := h.runner().Command(ctx, path, "app-server")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer func() { _, _ = in.Close(), cmd.Wait() }() // it ends with its input, and has answered or failed by then
	dirs, _ := json.Marshal([]string{workDir})       // strings always encode
	_, err := fmt.Fprintf(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"retro","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":%s}}
`, dirs)
	if err != nil {
		return nil, err
	}
	return readHooks(out)
}

func readHooks(out io.Reader) ([]hookState, error) {
	for decoder := json.NewDecoder(out); ; {
		var reply struct {
			ID     json.RawMessage
			Result struct{ Data []struct{ Hooks []hookState } }
		}
		if err := decoder.Decode(&reply); err != nil {
			return nil, err
		}
		if string(reply.ID) != "2" {
			continue
		}
		if len(reply.Result.Data) == 0 {
			return nil, errors.New("no hooks were listed")
		}
		return slices.DeleteFunc(reply.Result.Data[0].Hooks, func(s hookState) bool { return s.PluginID != pluginID }), nil
	}
}

// notedHooks goes by Codex's settings alone, which show that a hook was trusted, but not whether it still is.
func notedHooks(s settings, dir string) (hooks []hookState) {
	var file struct{ Hooks map[string]json.RawMessage }
	data, _ := textfile.Read(filepath.Join(dir, hooksFile))
	_ = json.Unmarshal(data, &file) // a plugin without the file has no hooks, which is reported
	for _, event := range slices.Sorted(maps.Keys(file.Hooks)) {
		var key strings.Builder
		for i, r := range event {
			if i > 0 && unicode.IsUpper(r) {
				key.WriteByte('_')
			}
			key.WriteRune(unicode.ToLower(r))
		}
		noted := s.Hooks.State[pluginID+":"+hooksFile+":"+key.String()+":0:0"]
		hook := hookState{EventName: event, TrustStatus: "trusted", Enabled: !isOff(noted.Enabled)}
		if noted.TrustedHash == "" {
			hook.TrustStatus = "untrusted"
		}
		hooks = append(hooks, hook)
	}
	return hooks
}

// trustProblems names the hooks that Codex does not run.
func trustProblems(hooks []hookState) (problems []host.Problem) {
	if len(hooks) == 0 {
		return []host.Problem{{Kind: "hooks_not_firing", What: "Codex loads none of retro's hooks.", Fix: program.Reinstall}}
	}
	add := func(kind, what, fix string, applies func(hookState) bool) {
		var events []string
		for _, hook := range hooks {
			if applies(hook) && hook.EventName != "" {
				events = append(events, strings.ToUpper(hook.EventName[:1])+hook.EventName[1:])
			}
		}
		if slices.Sort(events); len(events) > 0 {
			problems = append(problems, host.Problem{Kind: kind, What: what + ": " + strings.Join(events, ", ") + ".", Fix: fix})
		}
	}
	const trust = "Start Codex, and trust them when it asks or with /hooks."
	add("hooks_untrusted", "Codex skips the hooks of retro that you have not trusted", trust,
		func(s hookState) bool { return s.Enabled && s.TrustStatus == "untrusted" })
	add("hooks_trust_revoked", "An update revoked your trust in these hooks of retro, so Codex skips them", trust,
		func(s hookState) bool { return s.Enabled && s.TrustStatus == "modified" })
	add("hooks_not_firing", "These hooks of retro are switched off in Codex", "Switch them on with /hooks in Codex.",
		func(s hookState) bool { return !s.Enabled })
	return problems
}
