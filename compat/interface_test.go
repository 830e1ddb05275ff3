package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

type tool struct {
	Name                      string
	Meta                      map[string]json.RawMessage `json:"_meta"`
	InputSchema, OutputSchema *schema
}

type schema struct {
	Type               json.RawMessage // one name, or a list
	Properties         map[string]*schema
	Items              *schema
	Required, Enum     []string
	MinItems, MaxItems int
}

func (s *schema) types() (names []string) {
	for _, name := range gjson.ParseBytes(s.Type).Array() {
		names = append(names, name.String())
	}
	return names
}

// missing returns the members of all that are not in some.
func missing(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

// eachField visits what a released schema describes, together with today's description of it.
func eachField(t *testing.T, path string, was, is *schema, visit func(path string, was, is *schema)) {
	t.Helper()
	if is == nil {
		t.Errorf("%s is gone", path)
		return
	}
	visit(path, was, is)
	for name, field := range was.Properties {
		eachField(t, path+"."+name, field, is.Properties[name], visit)
	}
	if was.Items != nil {
		eachField(t, path+"[]", was.Items, is.Items, visit)
	}
}

func TestTools(t *testing.T) {
	type list struct{ Tools []tool }
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			today := map[string]tool{}
			for _, is := range decode[list](t, newWorld(t).serve().request("tools/list", object{})).Tools {
				today[is.Name] = is
			}
			for _, was := range decode[list](t, r.read(t, "tools.json")).Tools {
				is := today[was.Name]
				for key, value := range was.Meta {
					same(t, was.Name+": "+key, string(value), string(is.Meta[key]))
				}
				eachField(t, was.Name+" arguments", was.InputSchema, is.InputSchema, func(path string, was, is *schema) {
					same(t, path+": types that are refused", nil, missing(was.types(), is.types()))
					same(t, path+": newly required", nil, missing(is.Required, was.Required))
					if len(is.Enum) > 0 && (len(was.Enum) == 0 || len(missing(was.Enum, is.Enum)) > 0) {
						t.Errorf("%s takes only %q; the release's limit was %q", path, is.Enum, was.Enum)
					}
					if is.MinItems > was.MinItems || is.MaxItems > 0 && (was.MaxItems == 0 || is.MaxItems < was.MaxItems) {
						t.Errorf("%s refuses lengths that the release took", path)
					}
				})
				eachField(t, was.Name+" result", was.OutputSchema, is.OutputSchema, func(path string, was, is *schema) {
					same(t, path+": new types", nil, missing(is.types(), was.types()))
					same(t, path+": no longer always there", nil, missing(was.Required, is.Required))
				})
			}
		})
	}
}

// outFile is the value of every flag that names a file to write.
const outFile = "{ROOT}/out.html"

// An invocation is a command line, and what came of it in the release's world.
type invocation struct {
	Args   []string `json:"args"`
	Status int      `json:"status"`
	Prints bool     `json:"prints"`
	Writes bool     `json:"writes,omitempty"` // outFile
	Fields []string `json:"fields,omitempty"` // of --json, each with its type
}

func (w *world) invoke(args []string) invocation {
	var expanded []string
	for _, arg := range args {
		expanded = append(expanded, w.place.Expand(arg))
	}
	out, status := w.terminal(expanded...)
	_, err := os.Stat(w.place.Expand(outFile))
	run := invocation{Args: args, Status: status, Prints: out != "", Writes: err == nil}
	if slices.Contains(args, "--json") {
		run.Fields = slices.Compact(slices.Sorted(slices.Values(fields("", decode[any](w.t, out)))))
	}
	return run
}

func fields(path string, value any) (found []string) {
	switch value := value.(type) {
	case object:
		for key, field := range value {
			found = append(found, fields(path+"."+key, field)...)
		}
	case []any:
		found = append(found, path+" list")
		for _, item := range value {
			found = append(found, fields(path+"[]", item)...)
		}
	case float64:
		found = append(found, path+" number")
	default:
		found = append(found, fmt.Sprintf("%s %T", path, value))
	}
	return found
}

func TestCommands(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			for _, was := range decode[[]invocation](t, r.read(t, "commands.json")) {
				t.Run(strings.Join(was.Args[:min(len(was.Args), 2)], " "), func(t *testing.T) {
					t.Parallel()
					is := r.world(t).invoke(was.Args)
					same(t, "exit status", was.Status, is.Status)
					same(t, "prints a result", was.Prints, is.Prints)
					same(t, "writes the file", was.Writes, is.Writes)
					same(t, "fields that are gone", nil, missing(was.Fields, is.Fields))
				})
			}
		})
	}
}

type setting struct {
	Key      string `json:"key"`
	Variable string `json:"variable"`
	Default  string `json:"default"`
	Other    string `json:"other"` // a valid value that is not the default
}

type settingInForce struct{ Key, Value string }

func (w *world) settings() []settingInForce {
	out, _ := w.terminal("doctor", "--json")
	return decode[struct{ Settings []settingInForce }](w.t, out).Settings
}

func TestSettings(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			var defaults, others []settingInForce
			var variables []string
			file := object{}
			for _, s := range decode[[]setting](t, r.read(t, "settings.json")) {
				defaults = append(defaults, settingInForce{s.Key, s.Default})
				others = append(others, settingInForce{s.Key, s.Other})
				variables = append(variables, s.Variable+"="+s.Other)
				file[s.Key] = s.Other
				if json.Valid([]byte(s.Other)) {
					file[s.Key] = json.RawMessage(s.Other)
				}
			}
			for _, layer := range []struct {
				name, file string
				variables  []string
				want       []settingInForce
			}{
				{name: "defaults", want: defaults},
				{name: "variables", variables: variables, want: others},
				{name: "project file", file: "shop/retro.config.json", want: others},
				{name: "user file", file: "home/.claude/retro/retro.config.json", want: others},
			} {
				w := newWorld(t)
				w.env = append(w.env, layer.variables...)
				if layer.file != "" {
					writeFile(t, filepath.Join(w.root, layer.file), encode(t, file))
				}
				got := w.settings()
				for _, want := range layer.want {
					if !slices.Contains(got, want) {
						t.Errorf("%s: %s is not %q in %v", layer.name, want.Key, want.Value, got)
					}
				}
			}
		})
	}
}

func TestDataDirVariable(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			moved := filepath.Join(w.root, "moved")
			check(t, os.Rename(w.data, moved))
			w.env = append(w.env, "RETRO_DATA_DIR="+moved)
			says(t, w.start("today", "Check it.").run(makeCheck), makeAdvice)
			same(t, "waiting", waitingSessions, w.serve().waiting())
		})
	}
}
