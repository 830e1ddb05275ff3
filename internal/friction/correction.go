package friction

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"retro/internal/clip"
	"retro/internal/session"
)

// corrections finds typed prompts that put the agent right. It would rather
// miss one than take a new request or an answer for one.
func corrections(steps []step) (signals []Signal) {
	var last *step // what the agent did last
	for i := range steps {
		switch s := &steps[i]; s.Kind {
		case session.Call, session.Reply:
			last = s
		case session.Prompt:
			asked := last != nil && last.Kind == session.Reply && strings.HasSuffix(strings.TrimRight(last.Text, "*_ "), "?")
			if text := opening(s.Text); objects(text, asked) || last != nil && redirects(text) {
				summary := `the person said: "` + session.Brief(s.Text, 200) + `"`
				signals = append(signals, Signal{Kind: Correction, From: s.N, To: s.N, Summary: summary})
			}
		}
	}
	return signals
}

// opening is the start of a prompt in lower case, before anything pasted.
func opening(prompt string) string {
	const limit = 240
	prompt = afterAttachments(prompt)
	for _, pasted := range [...]string{"```", "\n\n", ":\n", "\n>"} {
		prompt, _, _ = strings.Cut(prompt, pasted)
	}
	text := strings.ToLower(clip.Start(prompt, limit))
	apostrophes := strings.NewReplacer("’", "'", "dont", "don't", "thats", "that's", "didnt", "didn't", "doesnt", "doesn't")
	return apostrophes.Replace(strings.TrimSpace(text))
}

// afterAttachments drops the placeholders, such as "[Image #1]", that a prompt starts with.
func afterAttachments(prompt string) string {
	for {
		prompt = strings.TrimSpace(prompt)
		label, rest, closed := strings.Cut(prompt, "]")
		if !closed || !startsWith(strings.ToLower(label), "[image", "[pasted ", "[screenshot", "[attach", "[file ", "[file:") {
			return prompt
		}
		prompt = strings.TrimLeft(rest, ",:")
	}
}

// objects recognises words that only make sense as a correction.
func objects(text string, answersQuestion bool) bool {
	if rest, ok := afterNo(text); ok {
		satisfied := startsWith(rest, "thank", "that's all", "that's fine", "that's it", "that's ok", "that's good",
			"this is fine", "it's fine", "it's ok",
			"all good", "looks good", "go ahead", "no problem", "no worries", "not yet", "not now", "nothing", "never mind", "i'm good",
			"gracias", "merci", "danke", "спасибо", "obrigad", "grazie")
		if rest == "" || satisfied {
			return false
		}
		// After a question, "no" is an answer unless it goes on to say what to do instead.
		return !answersQuestion || isOrder(rest) || accuses(rest) || !isASCII(text)
	}
	return accuses(text) || saysWrong(text) || rejectsOptions(text) ||
		startsWith(text, "wrong,", "wrong.", "wrong!", "wrong file", "wrong branch", "not that", "not like that", "not quite") ||
		strings.Contains(text, "じゃなくて") && !strings.Contains(text, "じゃなくても") && !opensWithQuestion(text) ||
		strings.Contains(text, "我说过") || strings.Contains(text, "言ったよね")
}

// rejectsOptions recognises an answer that turns down all the agent's options, and says what to do instead.
func rejectsOptions(text string) bool {
	end := strings.IndexAny(text, ",.!;:—–")
	if end < 0 {
		return false
	}
	answer, _, _ := strings.Cut(strings.TrimSpace(text[:end]), " of ")
	rest := strings.TrimLeft(text[end:], " ,.!;:—–")
	const longest = len("neither of the above")
	return end <= longest && slices.Contains([]string{"neither", "neither one", "none"}, answer) && (isOrder(rest) || redirects(rest)) &&
		!startsWith(rest, "don't worry", "don't know", "never mind", "not now", "not yet", "not sure")
}

// saysWrong recognises "that is wrong" at the start, in languages other than English.
// The same letters also start other words and questions: 違う is "different" before a noun.
func saysWrong(text string) bool {
	for _, wrong := range [...]string{
		"falsch", "неправильно", "не так", "не то", "違う", "違います", "ちがう", "ちがいます", "不对", "不對", "错了", "錯了", "아니야",
	} {
		rest, found := strings.CutPrefix(text, wrong)
		if !found {
			continue
		}
		next, _ := utf8.DecodeRuneInString(rest)
		switch {
		case rest == "" || strings.ContainsRune(",.!:;、，。！…", next):
			return true
		case opensWithQuestion(text):
			return false
		}
		// What follows must be another word or a particle, or the sentence must state a fact: "it is the wrong file".
		return !unicode.IsLetter(next) || startsWith(rest, wrong, "よ", "ね", "って", "んだ", "んです", "でしょ", "だろ", "啊", "呀", "吧", "哦", "的") ||
			endsWith(firstSentence(text), "です", "だ", "よ", "てる", "ています") && !endsWith(firstSentence(text), "たいです") ||
			startsWith(text, "falsche datei", "falscher ")
	}
	return startsWith(text, "そうじゃな", "そうではな", "不是这", "不是這", "아니,", "아니요,", "그게 아니") && !opensWithQuestion(text)
}

// firstSentence returns text up to the first mark that ends a sentence.
func firstSentence(text string) string {
	for _, end := range [...]string{". ", "!", "?", "\n", "。", "！", "？"} {
		text, _, _ = strings.Cut(text, end)
	}
	return text
}

// opensWithQuestion reports whether the first sentence asks, by its mark or its last particle.
func opensWithQuestion(text string) bool {
	sentence := firstSentence(text)
	return startsWith(text[len(sentence):], "?", "？") || endsWith(sentence, "すか", "せんか", "かな", "のか", "吗", "嗎", "呢")
}

// forbids recognises a first sentence which says that something is not the agent's to change.
// A requirement, such as "the total must never be negative", has another verb.
func forbids(text string) bool {
	sentence := firstSentence(text)
	if opensWithQuestion(text) || hasPhrase(sentence, "if", "when", "unless", "once", "so that", "make sure", "ensure", "add", "by users") {
		return false
	}
	for _, ban := range [...]string{
		"must never ", "must not ", "mustn't ", "should never ", "should not ", "shouldn't ", "may not ", "is not to ", "are not to ",
		"never to ", "not supposed to ", "n't supposed to ", "never supposed to ", "not allowed to ", "n't allowed to ", "not meant to ",
	} {
		subject, deed, found := strings.Cut(sentence, ban)
		if !found {
			continue
		}
		if endsWith(subject, "you ", "you're ", "you are ", "you were ", "you are", "you were") {
			return !startsWith(deed, "need", "have to", "worry")
		}
		deed = strings.TrimPrefix(deed, "ever ")
		for _, passive := range [...]string{"be ", "have been ", "get "} {
			if verb, ok := strings.CutPrefix(deed, passive); ok && startsWith(verb,
				"touched", "edited", "modified", "changed", "committed", "pushed", "deleted", "removed", "overwritten", "checked in", "renamed") {
				return true
			}
		}
	}
	return hasPhrase(sentence, "off limits", "off-limits")
}

// afterNo returns what follows a "no" that stands alone at the start. "No
// problem" and "no dialog appeared" do not count.
func afterNo(text string) (rest string, ok bool) {
	for _, no := range [...]string{
		"no no", "nope", "nah", "no", "nein", "non", "não", "nao", "nee", "nej", "nie", "нет", "ні", "hayır", "いや", "いいえ", "不",
	} {
		after, found := strings.CutPrefix(text, no)
		if !found {
			continue
		}
		if strings.HasPrefix(after, "-") { // no-op, non-blocking
			continue
		}
		rest = strings.TrimLeft(after, " ,.!;:—–-、，。！")
		punctuated := strings.TrimSpace(after[:len(after)-len(rest)]) != ""
		// Without punctuation, only the words can show that the "no" stands alone.
		unmistakable := no == "no no" || no == "nope" || startsWith(rest, "don't", "i meant", "i said", "that's not", "you ")
		if punctuated || strings.HasPrefix(after, " ") && unmistakable {
			return rest, true
		}
	}
	return "", false
}

// accuses recognises words that say the agent did something wrong.
func accuses(text string) bool {
	text = strings.ReplaceAll(text, "am i meant", "")
	return hasPhrase(text, "i told you", "i already told", "i already said", "i said to", "i said not", "i asked you",
		"i asked for", "i didn't ask", "i did not ask", "i never asked", "i meant", "not what i", "that's wrong",
		"that is wrong", "this is wrong", "that's not right", "that's incorrect", "that's not correct", "that's not how",
		"you forgot", "you missed", "you broke", "you ignored", "you keep", "you were supposed", "you shouldn't have",
		"you should have", "you didn't", "you misunderstood", "why did you", "why are you", "how many times do", "reverted your",
		"te dije", "eso está mal", "je t'ai dit", "das ist falsch", "я же говорил", "я же просил")
}

// redirects recognises words that are a correction when they follow the agent's work.
func redirects(text string) bool {
	if startsWith(text, "don't forget", "don't worry", "never mind", "do not forget", "don't know", "别的", "别人", "别名", "不要紧") ||
		startsWith(text, "不要", "别") && opensWithQuestion(text) {
		return false
	}
	if forbids(text) {
		return true
	}
	for _, lead := range [...]string{"please ", "can you ", "could you "} {
		request := strings.TrimPrefix(text, lead)
		if startsWith(request, "revert th", "revert your", "revert it", "undo th", "undo your", "undo it", "don't ", "do not ", "never ") {
			return true
		}
	}
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(text, "please "), "stop "); ok {
		verb, _, _ := strings.Cut(rest, " ")
		return strings.HasSuffix(verb, "ing") // "stop using npm", but not "stop the server"
	}
	// Thinking aloud is no correction, so a question or a doubt about oneself does not count.
	hesitates := startsWith(text, "wait,", "wait.", "actually", "hold on", "hmm") &&
		!hasPhrase(text, "understand", "know", "wondering", "sure")
	asks := strings.Contains(text, "?")
	if hesitates && (hasPhrase(text, "instead", "wrong") || !asks && hasPhrase(text, "don't", "not", "shouldn't")) {
		return true
	}
	return startsWith(text, "use ") && hasPhrase(text, "instead", "not") ||
		startsWith(text, "i don't think we", "i don't think that", "i don't like", "i don't want", "not sure i like",
			"are you sure", "oh no", "stop,", "stop.", "stop!", "still fail", "still broken", "still not", "that didn't work",
			"that doesn't work", "it still ", "不要", "别")
}

func isOrder(text string) bool {
	return startsWith(text, "use ", "usa ", "don't ", "do not ", "never ", "always ", "not ") || hasPhrase(text, "instead")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > 0x7f })
}

func startsWith(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func endsWith(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// hasPhrase reports whether text has one of the phrases as whole words.
func hasPhrase(text string, phrases ...string) bool {
	words := " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n,.;:!?()*\"", r) }), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}
