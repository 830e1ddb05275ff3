package claude_test

import (
	"testing"

	"retro/internal/host/claude"
	"retro/internal/sim/simtest"
)

func TestWhoSpoke(t *testing.T) {
	const component = "<pay-button>Pay</pay-button> is the wrong colour"
	for name, c := range map[string]struct {
		message claude.Message
		typed   string // empty if it was not the person
	}{
		"plain words":              {claude.Message{Text: "No, pnpm"}, "No, pnpm"},
		"through the SDK":          {claude.Message{Text: "No, pnpm", Source: "sdk"}, "No, pnpm"},
		"pasted markup":            {claude.Message{Text: "<div>Pay</div>"}, "<div>Pay</div>"},
		"a tag that is only named": {claude.Message{Text: "<pay-button> is gone"}, "<pay-button> is gone"},
		"a component":              {claude.Message{Text: "<Pay>now</Pay>"}, "<Pay>now</Pay>"},
		"an element, known typed":  {claude.Message{Text: component, Origin: "human"}, component},
		"inside an app's notes":    {claude.Message{Text: "<system_instruction>Be brief</system_instruction>\nFix it\n<system-reminder>x</system-reminder>"}, "Fix it"},

		"an element, in doubt": {message: claude.Message{Text: component}},
		"a subagent":           {message: claude.Message{Text: `<agent-message from="a1">You left out the index.</agent-message>`}},
		"introduced":           {message: claude.Message{Text: "Another session says:\n<peer-note from=\"a1\">No.</peer-note>\nBe careful."}},
		"a new frame":          {message: claude.Message{Text: "<ci-event id=\"1\">No, wrong</ci-event>\nAct on it."}},
		"a one-word frame":     {message: claude.Message{Text: `<channel source="chat">No, wrong</channel>`}},
		"a schedule":           {message: claude.Message{Text: "No, check again", Source: "system"}},
		"a new origin":         {message: claude.Message{Text: "No, wrong", Origin: "coordinator"}},
		"marked as the host's": {message: claude.Message{Text: "No, wrong", Meta: true}},
	} {
		t.Run(name, func(t *testing.T) {
			_, typed := c.message.Read()
			simtest.Equal(t, typed, c.typed)
		})
	}
}

func TestPickedOptionsAreNotThePersonsWords(t *testing.T) {
	const options = `"options":[{"label":"No"},{"label":"No, keep it"},{"label":"Lint"}]`
	result := claude.Result{
		Tool:  "AskUserQuestion",
		Input: `{"questions":[{"question":"a",` + options + `},{"question":"b",` + options + `},{"question":"c","multiSelect":true,` + options + `}]}`,
		Response: `{"answers":{"a":"No, keep it","b":"No, never use npm","c":"Lint, No, keep it, and the docs"},` +
			`"annotations":{"a":{"notes":"for a week"}}}`,
	}
	simtest.Equal(t, result.Typed(), []string{"for a week", "No, never use npm", "and the docs"})
}
