package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A script is a way of marking where words end.
type script int

const (
	spaced script = iota
	unspaced
	hiragana
	katakana
	hangul // spaced, but with its particles attached
)

func scriptOf(r rune) script {
	switch {
	case r < 0x0E00:
		return spaced
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.In(r, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
		return unspaced
	}
	return spaced
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= 0x300 && unicode.IsMark(r)
}

// fold puts text in one case. Every character keeps its offset.
func fold(text string) string { return strings.Map(foldRune, text) }

func foldRune(r rune) rune {
	if r < utf8.RuneSelf {
		return unicode.ToLower(r)
	}
	if lower := unicode.ToLower(unicode.ToUpper(r)); utf8.RuneLen(lower) == utf8.RuneLen(r) {
		return lower
	}
	return r
}

// words is text in one case, with one space for each run of other characters or digits.
func words(text string) string {
	return strings.Join(strings.FieldsFunc(fold(text), func(r rune) bool { return !isWordRune(r) || unicode.IsDigit(r) }), " ")
}

// endings are those of English, longest first.
var endings = []string{"ations", "ation", "ings", "ions", "ment", "ing", "ion", "ies", "ied", "ers", "es", "ed", "er", "e", "s", "y"}

// stem returns the start that a word shares with its other forms.
func stem(word string) string {
	chars := []rune(word)
	if len(chars) != len(word) { // of other languages' endings it knows only that they are short
		return string(chars[:min(len(chars), max(len(chars)-2, 4))])
	}
	for _, ending := range endings {
		start, ok := strings.CutSuffix(word, ending)
		isInflection := ending == "s" || ending == "ed" || ending == "ing" || ending == "es"
		switch {
		case !ok, ending == "s" && strings.HasSuffix(start, "s"), strings.HasPrefix(ending, "er"):
		case len(start) >= 5, len(start) == 4 && (isInflection || len(ending) == 1 || strings.HasPrefix(ending, "ie")), len(start) == 3 && isInflection:
			if n := len(start); n > 3 && start[n-1] == start[n-2] && (ending == "ing" || ending == "ed") && !strings.ContainsAny(start[n-1:], "lsf") {
				return start[:n-1] // as in "running"
			}
			return start
		}
	}
	return word
}

// isEnding reports whether a short stem with rest after it is still the same word.
func isEnding(stem, rest string) bool {
	if len(rest) > 2 && rest[0] == stem[len(stem)-1] {
		rest = rest[1:]
	}
	return rest == "" || rest == "ure" || rest == "ures" || len(stem) > 2 && slices.Contains(endings, rest) || rest == "s"
}

const fillers = ` a about after again all also am an and any anything are as at be because been before being but by can could d did didn do does
doesn doing don earlier ever for from had has have here how i if in into is isn it its just last ll m me my no not of on once or our over please
previously re s should so some something than that the their them then there these they this those to t up us ve vs was wasn we were what when where
whether which who why will with would you your
al como con cual de del el en es la las lo los para por que qué se sobre un una y
avons ce des du est et le les nous pour quoi sur une
das dem den der die ein eine haben ich ist mit und wie wir zu über
в во и как мы на о об по почему про с что я 무엇 어떻게 왜 우리 대해 `

// Words that frame a question.
const (
	askingDecision = ` agree agreed choose chose chosen conclude concluded decide decided decision decisions pick picked settle settled decidimos décidé entschieden решили 결정 결정했나요 `
	askingFailure  = ` broke broken crash crashed error errors exception fail failed failing fails failure fix fixed hit solve solved `
	otherFraming   = ` ask asked come discuss discussed get getting got happen happened instead mention mentioned regarding remember run ran said say see seen
talk talked tell time told try tried use used using want wanted way work worked `
)

// Words in which anyone records a decision, and those in which a person makes one.
var (
	decided  = []string{"decided", "[decision]", "decision:", "agreed", "chose", "go with", "going with"}
	deciding = []string{"instead", "rather than", "should", "let's", "lets ", "don't ", "dont ", "do not ", "no need", "never ", "always "}
)

func hasAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func isAmong(list, word string) bool {
	return slices.Contains(strings.Fields(list), strings.ToLower(word))
}

// Words that start a question, and that come before what it is about.
const (
	questionMarks = "what why how when where which who have has had did do does is was were can should qué quoi что как почему"
	topicMarks    = "about regarding"
)

func isQuestion(text string) bool {
	all := runs(text)
	return len(all) > 2 && (isAmong(questionMarks, all[0]) || slices.ContainsFunc(all, func(word string) bool { return isAmong("i we nous wir ich мы", word) }))
}

func roleOf(word string, inFrame bool) role {
	switch {
	case isAmong(fillers, word):
		return filler
	case inFrame && isAmong(askingDecision+askingFailure+otherFraming, word):
		return framing
	}
	return subject
}

// An intent is what sort of answer a query is after.
type intent struct{ decision, failure, command bool }

func intentOf(text string) (in intent) {
	question := text
	if isQuestion(text) {
		question, _, _ = strings.Cut(text, " about ")
		in.command = strings.Contains(question, "command") || strings.HasPrefix(fold(question), "how") && strings.Contains(question, " run")
	}
	for _, word := range runs(question) {
		in.decision = in.decision || isAmong(askingDecision, word) || strings.EqualFold(word, "why") || strings.ContainsAny(word, "決决")
		in.failure = in.failure || isAmong(askingFailure, word) || strings.HasSuffix(word, "Error")
	}
	return in
}

var chineseFraming = strings.NewReplacer(
	"我们", " ", "我們", " ", "关于", " ", "關於", " ", "为什么", " ", "為什麼", " ", "什么", " ", "什麼", " ", "怎么", " ", "怎麼", " ", "如何", " ",
	"决定", " ", "決定", " ", "之前", " ", "以前", " ", "遇到", " ", "这个", " ", "這個", " ", "的", " ", "了", " ", "是", " ", "吗", " ", "嗎", " ", "呢", " ", "何", " ")

func withoutChineseFraming(run string) []string { return strings.Fields(chineseFraming.Replace(run)) }

func withoutParticle(word string) string {
	for _, particle := range [...]string{"에서", "으로", "은", "는", "이", "가", "을", "를", "에", "의", "로", "와", "과"} {
		if start, ok := strings.CutSuffix(word, particle); ok && utf8.RuneCountInString(start) >= 2 {
			return start
		}
	}
	return word
}
