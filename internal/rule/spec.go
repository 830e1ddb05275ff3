package rule

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// A Spec is how a lesson ends its mistake before it happens. Just one field is set.
type Spec struct {
	Rewrite Rewrite `json:"rewrite,omitzero" yaml:"rewrite,omitempty" jsonschema_description:"Corrects a command before it runs"`
	Shell   Shell   `json:"shell,omitzero" yaml:"shell,omitempty" jsonschema_description:"Sets the shell up before each call"`
	Require Require `json:"require,omitzero" yaml:"require,omitempty" jsonschema_description:"Holds before back once, if files have changed since run last passed"`
	Protect Protect `json:"protect,omitzero" yaml:"protect,omitempty" jsonschema_description:"Stops every edit to some files"`
}

// A Protect stops every edit to some files.
type Protect struct {
	Files string `json:"files" yaml:"files" jsonschema_description:"A glob, read as in .gitignore"`
}

func (p Protect) covers(e Edit) bool {
	if p.Files == "" {
		return false
	}
	if e.Command < 0 { // a tool edits a file, while a command may as well name a folder or a glob
		return matchesFile(p.Files, e.File)
	}
	return matchesOperand(p.Files, e.File) || sweepsUp(e.File, p.Files)
}

// An example of each kind, for error messages.
const (
	rewriteExample = `{"rewrite": {"from": "python", "to": "uv run python"}}`
	shellExample   = `{"shell": {"path": ["~/.bun/bin"], "env": {"CI": "1"}, "plain_globs": true}}`
	requireExample = `{"require": {"run": "make lint", "before": "git commit", "files": "*.go"}}`
	protectExample = `{"protect": {"files": "gen/**"}}`

	// Examples shows all four.
	Examples = rewriteExample + ", " + shellExample + ", " + requireExample + " or " + protectExample
)

// IsZero reports whether there is no rule.
func (s Spec) IsZero() bool { return s.Equal(Spec{}) }

// Equal reports whether two specs do the same.
func (s Spec) Equal(other Spec) bool {
	return s.Rewrite == other.Rewrite && s.Require == other.Require && s.Protect == other.Protect && s.Shell.equal(other.Shell)
}

// UnmarshalJSON refuses a key that it does not know, since a rule without it would do something else.
func (s *Spec) UnmarshalJSON(data []byte) error {
	type fields Spec
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	if err := strict.Decode((*fields)(s)); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = errors.New(cmp.Or(wrong.Field, "it") + " cannot be a JSON " + wrong.Value)
		}
		return errors.New("the rule: " + strings.TrimPrefix(err.Error(), "json: ") + ". For example: " + Examples)
	}
	return nil
}

// Plain returns the spec with its commands and globs made [Plain].
func (s Spec) Plain() Spec {
	for _, text := range [...]*string{&s.Rewrite.From, &s.Rewrite.To, &s.Require.Run, &s.Require.Before, &s.Require.Files, &s.Protect.Files} {
		*text = Plain(*text)
	}
	if strings.EqualFold(s.Require.Before, Finish) {
		s.Require.Before = Finish
	}
	return s
}

// Check says what is wrong with the spec, and gives an example that is right.
func (s Spec) Check() error {
	var kind, example string
	var err error
	switch {
	case s.IsZero():
	case s.Equal(Spec{Rewrite: s.Rewrite}):
		kind, example, err = "rewrite", rewriteExample, s.Rewrite.check()
	case s.Equal(Spec{Shell: s.Shell}):
		kind, example, err = "shell", shellExample, s.Shell.check()
	case s.Equal(Spec{Require: s.Require}):
		kind, example, err = "require", requireExample, s.Require.check()
	case s.Equal(Spec{Protect: s.Protect}):
		kind, example, err = "protect", protectExample, checkGlob(s.Protect.Files)
	}
	switch {
	case kind == "":
		return errors.New("a rule has exactly one of rewrite, shell, require and protect, filled in. For example: " + Examples)
	case err != nil:
		return errors.New("the " + kind + " rule: " + err.Error() + ". For example: " + example)
	}
	return nil
}

// String says in a person's words what the rule does, with all that it holds.
func (s Spec) String() string {
	switch q := s.Require; {
	case s.Rewrite.From != "":
		return "runs `" + s.Rewrite.To + "` in place of `" + s.Rewrite.From + "`"
	case s.Protect.Files != "":
		return "stops every edit to " + s.Protect.Files
	case q.Run != "":
		held, files := "holds `"+q.Before+"` back", "files"
		if q.Before == Finish {
			held = "continues the turn"
		}
		if q.Files != "" {
			files = q.Files + " files"
		}
		return held + " once, if " + files + " have changed since `" + q.Run + "` last passed"
	}
	var effects []string
	if len(s.Shell.Path) > 0 {
		effects = append(effects, "puts "+strings.Join(s.Shell.Path, ", ")+" first on PATH")
	}
	for _, name := range s.Shell.Names() {
		value := s.Shell.Env[name]
		if strings.Contains(value, "$") || strings.HasPrefix(value, "~") {
			value += " (just as written: nothing in it is expanded)"
		}
		effects = append(effects, "sets "+name+"="+value)
	}
	if s.Shell.PlainGlobs {
		effects = append(effects, "makes zsh pass on a glob that matches nothing")
	}
	return strings.Join(effects, "; ")
}

// Short names the rule in a few words.
func (s Spec) Short() string {
	switch {
	case s.Rewrite.From != "":
		return "`" + s.Rewrite.From + "` becomes `" + s.Rewrite.To + "`"
	case s.Protect.Files != "":
		return "no edits to " + s.Protect.Files
	case s.Require.Before == Finish:
		return "`" + s.Require.Run + "` before finishing"
	case s.Require.Run != "":
		return "`" + s.Require.Run + "` before `" + s.Require.Before + "`"
	}
	set := s.Shell.Names()
	if len(s.Shell.Path) > 0 {
		set = append(set, "PATH")
	}
	if s.Shell.PlainGlobs {
		set = append(set, "zsh's globs")
	}
	return "set up " + strings.Join(set, ", ")
}
