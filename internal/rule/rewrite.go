package rule

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"retro/internal/shell"
)

// notInTo are the characters that would make a rewrite more than plain words.
const notInTo = notInPattern + `$\*?[]{}#!`

// A Rewrite turns some words of a command into others.
type Rewrite struct {
	From string `json:"from" yaml:"from" jsonschema_description:"A program and words, as a guard is"`
	To   string `json:"to" yaml:"to" jsonschema_description:"What those words become. The rest of the line stays"`
}

func (w Rewrite) check() error {
	if err := checkPattern(w.From); err != nil {
		return errors.New("from: " + err.Error())
	}
	if err := checkTyping(w.To); err != nil {
		return errors.New("to: " + err.Error())
	}
	to := strings.Fields(w.To)
	isPlain := func(word string) bool { return word == "''" || !strings.ContainsAny(word, notInTo) }
	script, sure := shell.ParseExact(w.To)
	switch {
	case len(w.To) > maxPattern || slices.ContainsFunc(to, func(word string) bool { return !isPlain(word) }):
		return errors.New("to: " + strconv.Quote(w.To) + " is more than plain words: it can have no quotes, variables, globs, pipes or second command")
	case !sure || len(script) != 1 || len(script[0].Words) == 0 || shell.IsFlag(script[0].Words[0]):
		return errors.New("to: " + strconv.Quote(w.To) + " does not start with a program: give all the words that take the place of from")
	case slices.Equal(to, strings.Fields(w.From)):
		return errors.New("from and to are the same")
	}
	return nil
}

// Rewritten returns the call's command as the rules leave it, and those that
// changed it. It stays as it is if the rules would change their own result again.
func Rewritten(rules []Rule, call Call) (command string, applied []Rule) {
	command = call.command
	if call.powerShell && strings.ContainsAny(command, "`$@(){}\"'#") { // only without these does it parse as Bash does
		return command, nil
	}
	for i := 0; i < len(rules); i++ {
		changed := rules[i].Spec.Rewrite.Apply(command)
		switch {
		case changed == command:
		case slices.ContainsFunc(applied, rules[i].Equal):
			return call.command, nil
		default:
			command, applied = changed, append(applied, rules[i])
			i = -1 // an earlier rule may be about the result
		}
	}
	return command, applied
}

// Apply returns the line with the rewrite made in each of its commands. A line
// that cannot be parsed with confidence, before or after, stays as it is.
func (w Rewrite) Apply(line string) string {
	if !w.mayApply(line) {
		return line
	}
	script, splices, matches := w.splices(line)
	if matches == 0 {
		return line
	}
	slices.SortFunc(splices, func(a, b splice) int { return cmp.Compare(b.start, a.start) })
	changed := line
	for _, s := range splices {
		changed = changed[:s.start] + s.text + changed[s.end:]
	}
	// A word can merge with its new neighbour, as a 2 does with a ">".
	gained := matches * (len(strings.Fields(w.To)) - len(strings.Fields(w.From)))
	if after, _, again := w.splices(changed); len(after) != len(script) || countWords(after) != countWords(script)+gained || again > 0 {
		return line
	}
	return changed
}

// Undo returns a line that the rewrite may have been made from.
func (w Rewrite) Undo(line string) string { return Rewrite{From: w.To, To: w.From}.Apply(line) }

// Ends reports whether the rewrite cures what a rule guards against: it is about that very command, or gives what the rule advises.
func (w Rewrite) Ends(r Rule) bool {
	cured := w.Apply(r.Guard)
	isAdvised := func(p phrase) bool {
		advised := strings.Join(p.words, " ")
		return advised == w.To || strings.HasPrefix(advised+" ", cured+" ")
	}
	return pattern(r.Guard).Matches(pattern(w.From).command) || slices.ContainsFunc(recommendations(r.Advice), isAdvised)
}

// mayApply is a quick test that spares most lines a parse.
func (w Rewrite) mayApply(line string) bool {
	for word := range strings.FieldsSeq(w.From) {
		if !strings.Contains(line, word) {
			return false
		}
	}
	return w.From != ""
}

func countWords(script shell.Script) (n int) {
	for _, c := range script {
		n += len(c.Env) + len(c.Words)
	}
	return n
}

// A splice puts text in the place of line[start:end].
type splice struct {
	start, end int
	text       string
}

// splices returns the line's commands, the changes to make and in how many of
// the commands, or nothing if the line is in doubt.
func (w Rewrite) splices(line string) (script shell.Script, all []splice, matches int) {
	script, sure := shell.ParseExact(line)
	from, to := strings.Fields(w.From), strings.Fields(w.To)
	if !sure || len(from) == 0 || len(to) == 0 {
		return nil, nil, 0
	}
	for _, c := range script {
		if places := w.locate(line, c, from, to); places != nil {
			all, matches = append(all, replaceWords(line, places, from, to)...), matches+1
		}
	}
	return script, all, matches
}

// locate returns where c has the words of from, or nil if c is to be left alone.
func (w Rewrite) locate(line string, c shell.Command, from, to []string) []shell.Place {
	keepsProgram := from[0] == to[0]
	for wrapped := len(c.Words) > 0; wrapped; c, wrapped = c.Unwrap() {
		if places := placesOf(line, c, from, keepsProgram); places != nil {
			if w.isRight(c, to) {
				return nil
			}
			return places
		}
		// Another program in its place might not be what the wrapper can run, or means to.
		if !keepsProgram && (!c.OnlyPassesOn() || c.Program() == to[0] || strings.Contains(to[0], "=")) {
			return nil
		}
	}
	return nil
}

// isRight reports whether c already has what the rewrite would add to it.
func (w Rewrite) isRight(c shell.Command, to []string) bool {
	if name, _, sets := strings.Cut(to[0], "="); sets {
		return slices.ContainsFunc(c.Env, func(set string) bool { return strings.HasPrefix(set, name+"=") })
	}
	if i := slices.Index(c.Words, "-i"); c.Family() == "sed" && slices.Contains(to, "''") && i > 0 && i+1 < len(c.Words) && strings.HasPrefix(c.Words[i+1], ".") {
		return true // it has a suffix for its backup, as in `sed -i .bak`
	}
	target := shell.Parse(w.To)
	if len(target) != 1 {
		return true
	}
	onlyAdds := len(to) > len(strings.Fields(w.From)) && pattern(w.From).matchesBare(target[0])
	// By its spelling, since `pnpm run x` may be wanted just because `pnpm x` is not the same.
	return onlyAdds && c.Words[0] == to[0] && covers(target[0].Spelled(), c.Spelled())
}

// placesOf returns where c has the words, written plainly, or nil. Its operands
// must come one after the other; flags may stand between them only if amongFlags.
func placesOf(line string, c shell.Command, words []string, amongFlags bool) []shell.Place {
	// The system's own program is the same under its path, which stays as it is.
	if name := c.Words[0]; amongFlags && (name == "/bin/"+words[0] || name == "/usr/bin/"+words[0]) {
		words = append([]string{name}, words[1:]...)
	}
	if c.Words[0] != words[0] {
		return nil
	}
	flags, operands := c.Positions()
	indexes, own := []int{0}, c.OwnWords()
	for n, word := range words[1:] {
		last, i := indexes[n], -1
		switch {
		case shell.IsFlag(word):
			// The flags of a command that c runs count only once the words have named that command.
			isIt := func(i int) bool {
				return c.Words[i] == word && !slices.Contains(indexes, i) && (i < own) == (last < own)
			}
			if at := slices.IndexFunc(flags, isIt); at >= 0 {
				i = flags[at]
			}
		case shell.IsFlag(words[n]) || !amongFlags:
			i = last + 1
		default:
			if at := slices.IndexFunc(operands, func(i int) bool { return i > last }); at >= 0 {
				i = operands[at]
			}
		}
		if i < 0 || i >= len(c.Words) || slices.Contains(indexes, i) {
			return nil
		}
		indexes = append(indexes, i)
	}
	places := make([]shell.Place, len(words))
	for n, i := range indexes {
		place, ok := c.Place(i)
		if !ok || place.Nested || line[place.Start:place.End] != words[n] {
			return nil
		}
		places[n] = place
	}
	return places
}

// replaceWords turns the words of from, at their places, into those of to.
// Words that both start or end with stay where they are.
func replaceWords(line string, places []shell.Place, from, to []string) []splice {
	start := 0
	for start < min(len(from), len(to)) && from[start] == to[start] {
		start++
	}
	for len(from) > start && len(to) > start && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	old, text := places[start:len(from)], strings.Join(to[start:], " ")
	switch {
	case len(old) == 0 && start == 0:
		return []splice{{places[0].Start, places[0].Start, text + " "}}
	case len(old) == 0:
		return []splice{{places[start-1].End, places[start-1].End, " " + text}}
	}
	var splices []splice
	for i, place := range old {
		s := splice{start: place.Start, end: place.End}
		switch {
		case i == 0 && text != "":
			s.text = text
		case start == 0 && text == "": // a word that goes takes one space with it
			s.end += len(line[s.end:]) - len(strings.TrimPrefix(line[s.end:], " "))
		default:
			s.start = len(strings.TrimSuffix(line[:s.start], " "))
		}
		splices = append(splices, s)
	}
	return splices
}
