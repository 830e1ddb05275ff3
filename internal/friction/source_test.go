package friction_test

import (
	"strings"
	"testing"

	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/session"
)

func TestAnOrderIsASourceAndAWarningIsNot(t *testing.T) {
	noNPM := fails("npm install", "sh: npm: command not found")
	noUnit := fails("make unit", "make: *** No rule to make target 'unit'.  Stop.")
	noPytest := fails("pytest -x", "sh: pytest: command not found")
	for _, tt := range []struct {
		text     string // with ' for a backtick
		failed   session.Step
		isSource bool
	}{
		{"Run 'npm install' first.", noNPM, true},
		{"Do not forget to run 'npm install'.", noNPM, true},
		{"Never commit without running 'npm install'.", noNPM, true},
		{"Never use 'yarn'; use 'npm install'.", noNPM, true},
		{"## Never\n- 'yarn'\n## Set-up\n- 'npm install'", noNPM, true},
		{"'''\n# Wrong\nyarn\n# Right\nnpm install\n'''", noNPM, true},
		{"Read docs/api.md first, if you change the API.", missing("/p/docs/api.md"), true},
		{"Test with 'pytest'.", noPytest, true},
		{"Test with 'pytest'.", fails("pytest a.py", "E   ModuleNotFoundError: No module named 'httpx'"), true},
		{"Read 'docs/api.md' before you create a route.", missing("/p/docs/api.md"), true},
		{"Run 'make unit' and 'pnpm lint'.", noUnit, true},
		{"Before committing, run make unit.", noUnit, true},

		{"Never use 'yarn' or 'npm install' here.", noNPM, false},
		{"We moved from 'npm' to 'pnpm'.", noNPM, false},
		{"Prefer bun over 'npm'.", noNPM, false},
		{"Never run make unit here.", noUnit, false},
		{"We replaced make unit with make test.", noUnit, false},
		{"Then run make unit-slow.", noUnit, false},
		{"- ❌ 'npm install'", noNPM, false},
		{"## Forbidden commands\n\n- 'npm install'", noNPM, false},
		{"'''\n# WRONG\nnpm install\n'''", noNPM, false},
		{"'npm install' no longer works.", noNPM, false},
		{"Read docs/api.md if it exists.", missing("/p/docs/api.md"), false},
		{"The framework is 'pytest'.\nRun it as 'uv run pytest'.", noPytest, false},
	} {
		cause, _ := failure.Of(tt.failed)
		_, at := friction.SourceIn([]friction.Instruction{{Text: strings.ReplaceAll(tt.text, "'", "`")}}, cause, "pnpm install")
		if isSource := at >= 0; isSource != tt.isSource {
			t.Errorf("%q: source is %t", tt.text, isSource)
		}
	}
}
