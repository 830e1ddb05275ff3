package suggest

import (
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/shell"
)

// A Pair is a shell call that failed, and a later one that went through.
type Pair struct {
	Cause          failure.Cause
	Failed, Worked shell.Script // see [Parse]
	InSubfolder    bool         // either call started below the project's top
	Changed        bool         // something between them may have been the cure, such as an edit
}

// Fix returns the rule that makes the one call into the other, or nil if there is no safe one.
func (p Pair) Fix() *Fix {
	if len(p.Cause.Command.Words) == 0 {
		work := p.Failed.Work()
		if len(work) != 1 {
			return nil
		}
		p.Cause.Command = work[0]
	}
	if strings.HasPrefix(p.Cause.Signature, failure.Blocked) || !slices.Equal(folders(p.Failed), folders(p.Worked)) && !p.isMissing() {
		return nil
	}
	for i, now := range p.Worked {
		if len(now.Words) == 0 || bypasses(p.Cause.Command, now) {
			continue
		}
		for _, derive := range [...]func(shell.Command, shell.Script) *Fix{p.setUp, p.program, p.wrapper, p.task, p.flag} {
			if fix := derive(now, p.Worked[:i]); fix != nil && fix.Rule.Check() == nil && isSafe(fix.Rule) {
				return fix
			}
		}
	}
	return nil
}

// isMissing reports whether the program that the call itself names was not found.
func (p Pair) isMissing() bool {
	_, runsIt := layer(p.Cause.Command, p.Cause.Subject)
	return strings.HasPrefix(p.Cause.Signature, notFound) && runsIt
}

// moves reports whether what worked may have run in another folder than the project's top.
func (p Pair) moves() bool {
	return p.InSubfolder || slices.ContainsFunc(p.Worked, func(c shell.Command) bool { return isAmong(c.Program(), "cd pushd") })
}

// lacksPackages reports whether the program ran, but without the project's packages.
func (p Pair) lacksPackages() bool {
	return failure.IsOutsideEnvironment(p.Cause.Signature) || strings.HasPrefix(p.Cause.Signature, "module not found: ") ||
		strings.HasSuffix(p.Cause.Signature, "externally managed environment")
}

// program finds the same program under another name, in its environment or by its path.
func (p Pair) program(now shell.Command, before shell.Script) *Fix {
	was, now := bare(p.Cause.Command), bare(now)
	switch {
	case p.isMissing():
		was, _ = layer(p.Cause.Command, p.Cause.Subject)
	case !p.lacksPackages() || p.Changed:
		return nil
	}
	name := was.Words[0]
	if strings.Contains(name, "/") || !p.added(now, before).IsZero() {
		return nil
	}
	if wrapper, isThere := layer(p.Worked[len(before)], "g"+name); isThere {
		now = wrapper // gtimeout is itself a wrapper that passes on
	}
	for inner, more := now, true; more; inner, more = inner.Unwrap() {
		runner := now.Words[:len(now.Words)-len(inner.Words)]
		if len(runner) > 0 && !isRunner(runner) {
			return nil
		}
		for _, other := range append([]string{name}, otherNames(name)...) {
			words := strings.Fields(other)
			if len(inner.Words) < len(words) || inner.Program() != words[0] || !slices.Equal(inner.Words[1:len(words)], words[1:]) ||
				!alike(was.Args(), inner.Words[len(words):]) {
				continue
			}
			switch to := strings.Join(slices.Concat(runner, words), " "); {
			case inner.Words[0] != words[0] && to == name:
				return p.onPath([]string{strings.TrimSuffix(inner.Words[0], "/"+name)}, true)
			case inner.Words[0] == words[0] && to != name && (len(runner) > 0 || p.isMissing()):
				return &Fix{Rule: rewrite(name, to), Sure: p.isMissing(), Machine: len(runner) == 0}
			}
		}
	}
	return nil
}

// isRunner reports whether the words run a program in the project's environment, whichever program that is.
func isRunner(words []string) bool {
	const runners = "uv poetry pipenv pdm hatch rye conda micromamba bundle composer npx bunx npm pnpm yarn bun mise asdf python python3 py"
	fetches := func(word string) bool {
		flag, _, _ := strings.Cut(word, "=")
		return isAmong(flag, "--with --from --package -p -y --yes dlx")
	}
	return isAmong(words[0], runners) && !slices.ContainsFunc(words, fetches) && !slices.ContainsFunc(words, choosesPart)
}

// choosesPart recognises a flag that confines a command to one package or folder, or to some tests.
func choosesPart(word string) bool {
	flag, _, _ := strings.Cut(word, "=")
	return isAmong(flag, "--filter -F --workspace -w --package -p --prefix --dir --directory --cwd --project -C -k -run -t --grep")
}

// suites returns the special kinds of test that a command's words name.
func suites(words []string) (kinds []string) {
	text := strings.ReplaceAll(strings.ToLower(strings.Join(words, " ")), "e2e", "browser")
	for kind := range strings.FieldsSeq("browser integration acceptance smoke staging watch ui bench") {
		if hasPart(text, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// wrapper finds a program that worked without the wrapper which took it for a
// subcommand, or a subcommand that is a program of its own, as docker-compose is.
func (p Pair) wrapper(now shell.Command, _ shell.Script) *Fix {
	program, name, found := strings.Cut(p.Cause.Signature, unknownCommand)
	was, runsIt := layer(p.Cause.Command, program)
	if !found || !runsIt || len(was.Words) < 2 || was.Words[1] != name {
		return nil
	}
	now = bare(now)
	for inner, more := now, true; more; inner, more = inner.Unwrap() {
		lead := now.Words[:len(now.Words)-len(inner.Words)+1]
		isIt := inner.Words[0] == name || inner.Words[0] == program+"-"+name
		if isIt && alike(was.Words[2:], inner.Args()) && (len(lead) == 1 || lead[0] == program) {
			return &Fix{Rule: rewrite(was.Words[0]+" "+name, strings.Join(lead, " ")), Sure: true}
		}
	}
	return nil
}

// task finds the task, or the check, that does the job of one that does not exist.
func (p Pair) task(now shell.Command, _ shell.Script) *Fix {
	signature, name := p.Cause.Signature, p.Cause.Subject
	was, now := bare(p.Cause.Command), bare(now)
	at := slices.Index(was.Words, name)
	if at < 1 || p.moves() || !strings.Contains(signature, unknownTask) && !strings.Contains(signature, unknownCommand) {
		return nil
	}
	rest := was.Words[at+1:]
	end := len(now.Words) - len(rest)
	if end < 1 || !slices.Equal(now.Words[end:], rest) {
		return nil
	}
	from, to := was.Words[:at+1], now.Words[:end]
	isSibling := end == at+1 && slices.Equal(from[:at], to[:at])
	job := purpose(was)
	switch {
	case includes(p.Failed, now), slices.ContainsFunc(to[1:], func(word string) bool { return strings.Contains(word, "/") && word != "./..." }):
		return nil
	case !slices.Equal(suites(from), suites(to)), slices.ContainsFunc(to, choosesPart) && !slices.ContainsFunc(from, choosesPart):
		return nil // a pass of other tests, or of fewer, would mislead
	case isSibling && spelling(name) == spelling(to[at]):
		return &Fix{Rule: rewrite(strings.Join(from, " "), strings.Join(to, " ")), Sure: true}
	case job != "" && job == purpose(now), isSibling && isAmong(name, "check verify validate ci") && purpose(now) != "":
		return &Fix{Rule: rewrite(strings.Join(from, " "), strings.Join(to, " "))}
	}
	return nil
}

// flag finds a rejected flag's other spelling, GNU's version of the program, or
// that a check does as well without the flag.
func (p Pair) flag(now shell.Command, _ shell.Script) *Fix {
	_, option, found := strings.Cut(p.Cause.Signature, unknownOption)
	was, now := p.Cause.Command.Core(), now.Core()
	at := slices.IndexFunc(was.Words, func(word string) bool { return gives(word, option) })
	if !found || at < 1 {
		return nil
	}
	flag, lead := was.Words[at], was.Words[0]
	if slices.Contains(otherNames(lead), now.Words[0]) && now.Has(flag) {
		return &Fix{Rule: rewrite(lead+" "+flag, now.Words[0]+" "+flag), Sure: true, Machine: true}
	}
	for _, word := range was.Words[1:min(at, 3)] {
		if readsText(was) || shell.IsFlag(word) || !isPlain(word) || strings.ContainsAny(word, "/.") {
			break
		}
		lead += " " + word
	}
	without := slices.Concat(was.Words[:at], was.Words[at+1:])
	switch {
	case slices.Equal(now.Words, without) && purpose(was) != "" && len(option) > 2:
		return &Fix{Rule: rewrite(lead+" "+flag, lead)}
	case len(now.Words) == len(was.Words) && slices.Equal(slices.Concat(now.Words[:at], now.Words[at+1:]), without) &&
		len(option) > 2 && shell.IsFlag(now.Words[at]) && spelling(flag) == spelling(now.Words[at]):
		return &Fix{Rule: rewrite(lead+" "+flag, lead+" "+now.Words[at]), Sure: true}
	}
	return nil
}

// gives reports whether a word gives an option: alone, with a value, or among other letters.
func gives(word, option string) bool {
	isBundle := len(option) == 2 && shell.IsFlag(word) && word[1] != '-' && strings.Contains(word, option[1:])
	return word == option || strings.HasPrefix(word, option+"=") || isBundle
}

// spelling is a name without its case, its punctuation and a plural's s.
func spelling(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_:", r) }), "")), "s")
}

// purpose returns "test", the kind of check that c runs, or "".
func purpose(c shell.Command) string {
	if c.RunsTests() {
		return "test"
	}
	return c.Checks()
}

// alike reports whether two lists of arguments start the same, so that the later is another try and no probe.
func alike(was, now []string) bool {
	return slices.Equal(was[:min(len(was), 1)], now[:min(len(now), 1)])
}

// layer returns c from the given program on, if it runs it, bare or in wrappers.
func layer(c shell.Command, program string) (shell.Command, bool) {
	for more := len(c.Words) > 0; more; c, more = c.Unwrap() {
		if c.Program() == program {
			return c, true
		}
	}
	return c, false
}

// bare returns c without the wrappers, such as time, that change nothing about how its program is found.
func bare(c shell.Command) shell.Command {
	for more := true; more && c.OnlyPassesOn(); {
		c, more = c.Unwrap()
	}
	return c
}

func includes(script shell.Script, c shell.Command) bool {
	return slices.ContainsFunc(script, func(other shell.Command) bool { return slices.Equal(bare(other).Words, c.Words) })
}

// folders returns where a line goes, from the folder that it starts in. An
// absolute path is left out, since it is mostly that very folder.
func folders(script shell.Script) (dirs []string) {
	for _, c := range script {
		if dir := c.Subcommand(); isAmong(c.Program(), "cd pushd") && !strings.HasPrefix(dir, "/") {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
