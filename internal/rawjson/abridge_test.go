package rawjson_test

import (
	"encoding/json"
	"strings"
	"testing"

	"retro/internal/rawjson"
)

func TestAbridgedKeepsBothEndsAndStaysJSON(t *testing.T) {
	const kept = 16_000
	for _, unit := range []string{"plain ", "é世界", "\x01", "\"\n", `a\\`, `\`} {
		for shift := range 7 {
			text := strings.Repeat("x", shift) + strings.Repeat(unit, 400_000)
			short := rawjson.Value(rawjson.AppendString(nil, text)).Abridged()
			var got string
			if err := json.Unmarshal([]byte(short), &got); err != nil {
				t.Fatalf("%q after %d bytes: %v", unit, shift, err)
			}
			if strings.Contains(got, "\uFFFD") {
				t.Errorf("%q after %d bytes: a character was split", unit, shift)
			}
			if got[:kept] != text[:kept] || got[len(got)-kept:] != text[len(text)-kept:] {
				t.Errorf("%q after %d bytes: an end was changed", unit, shift)
			}
			// A string of nothing but backslashes has no safe place to cut.
			if unit != `\` && short.IsLong() {
				t.Errorf("%q after %d bytes: %d bytes are left", unit, shift, len(short))
			}
		}
	}
}
