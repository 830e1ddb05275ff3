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
			if err := json.Unmarshal([]byte(short), &got); err != nil || strings.Contains(got, "\uFFFD") ||
				got[:kept] != text[:kept] || got[len(got)-kept:] != text[len(text)-kept:] || unit != `\` && short.IsLong() {
				t.Errorf("%q after %d bytes: %d bytes, error %v", unit, shift, len(short), err)
			}
		}
	}
}
