package rawjson_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"retro/internal/rawjson"
)

func FuzzTextAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`a\n\t\r\b\f\"\\\/`, `\u00e9\ud83d\ude00`, `\ud83d\u0041\ude00\ud83d`, `\u12`, `\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, inside string) {
		quoted := `"` + inside + `"`
		got, want := rawjson.Value(quoted).Text(), ""
		if json.Unmarshal([]byte(quoted), &want) == nil && utf8.ValidString(inside) && got != want {
			t.Errorf("%s gives %q, want %q", quoted, got, want)
		}
	})
}
