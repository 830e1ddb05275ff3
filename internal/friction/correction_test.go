package friction_test

import (
	"testing"

	"retro/internal/friction"
)

func TestCorrectionsAreToldFromQuestionsAndRequirements(t *testing.T) {
	for text, want := range map[string]bool{
		"[Image #1] no, the green one":                true,
		"[Image #1] [Image #2]\n\nnot like that":      true,
		"[Pasted text #1 +40 lines] that didn't work": true,
		"that file must never be touched":             true,
		"The lock file shouldn't have been changed.":  true,
		"you're not supposed to push to main":         true,
		"vendor/ is off limits":                       true,
		"Neither, don't ever use yarn here":           true,
		"None of these. Use bun instead":              true,
		"違うよ":                                         true,
		"違うファイルです":                                    true,
		"違う、pnpmにしてくれますか？":                            true,
		"npmじゃなくてpnpmを使って":                            true,
		"не так, верни как было":                      true,

		"[Image #1] no dialog appeared":          false,
		"[Image #1] make it look like this":      false,
		"Neither, the blue one":                  false,
		"neither, don't worry about it":          false,
		"none of these tests use the network":    false,
		"the total must never be negative":       false,
		"add a rule: orders must not be deleted": false,
		"so that file must never be touched?":    false,
		"you shouldn't need a key for this":      false,
		"違うやり方もありますか？":                           false,
		"違うやり方もありますか":                            false,
		"違う色も試して":                                false,
		"違いますか？":                                 false,
		"これはバグじゃなくて仕様ですか？":                       false,
		"不对称加密怎么用":                               false,
		"不是这样吗？":                                 false,
		"不要加测试吗？":                                false,
		"не только тесты, но и линтер":           false,
	} {
		if got := len(spans(steps{ran("npm i", ""), prompt(text)}, friction.Correction)) == 1; got != want {
			t.Errorf("%q: correction = %t, want %t", text, got, want)
		}
	}
}
