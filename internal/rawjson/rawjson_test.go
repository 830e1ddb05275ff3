package rawjson_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"retro/internal/rawjson"
)

const sample = ` { "a" : "x\\", "b\n":[1, {"c":"]}\""} ,"z"], "n":-12,"t":true, "o":{} } tail`

func TestFieldsFindsMembersAndTheRest(t *testing.T) {
	var got []string
	rest, err := rawjson.Fields(sample, func(key string, v rawjson.Value) { got = append(got, key+"="+string(v)) })
	want := []string{`a="x\\"`, "b\n=" + `[1, {"c":"]}\""} ,"z"]`, "n=-12", "t=true", "o={}"}
	if err != nil || rest != " tail" || !slices.Equal(got, want) {
		t.Errorf("got %q, rest %q, %v", got, rest, err)
	}
}

func TestMembersAreDecoded(t *testing.T) {
	v := rawjson.Value(sample)
	if items := v.Get("b\n").Texts(); !slices.Equal(items, []string{"", "", "z"}) {
		t.Errorf("items = %q", items)
	}
	if got := v.Get("a").Text(); got != `x\` {
		t.Errorf("the string is %q", got)
	}
	if got := v.Get("n").Int(); got != -12 {
		t.Errorf("the number is %d", got)
	}
	if got := v.Get("t"); !got.IsTrue() {
		t.Errorf("%s is not true", got)
	}
	if got := v.Get("none"); got != "" {
		t.Errorf("an absent member is %s", got)
	}
}

func TestACommandCanBeFoundWithGrep(t *testing.T) {
	const command = "make && ./a <in >out"
	if got := string(rawjson.AppendString(nil, command)); got != `"`+command+`"` {
		t.Errorf("it is written as %s", got)
	}
}

func TestEveryPrefixIsCutOff(t *testing.T) {
	whole := strings.TrimSuffix(sample, " tail")
	for n := 2; n < len(whole); n++ {
		if _, err := rawjson.Fields(whole[:n], func(string, rawjson.Value) {}); !errors.Is(err, rawjson.ErrCutOff) {
			t.Errorf("%q: %v", whole[:n], err)
		}
	}
}

func TestFieldsRefusesWhatIsNoObject(t *testing.T) {
	for _, s := range []string{"", "[1]", "null", `{1:2}`, `{"a" 1}`, `{"a":}`} {
		if _, err := rawjson.Fields(s, func(string, rawjson.Value) {}); !errors.Is(err, rawjson.ErrNotObject) {
			t.Errorf("%q: %v", s, err)
		}
	}
}

func FuzzFieldsAgreesWithTheStandardLibrary(f *testing.F) {
	f.Add(strings.TrimSuffix(sample, "tail"))
	f.Add(`{"a":[[],[""]],"a":null}`)
	f.Fuzz(func(t *testing.T, s string) {
		got := map[string]rawjson.Value{}
		_, err := rawjson.Fields(s, func(key string, v rawjson.Value) {
			got[key] = v
			v.Texts() // must not panic, whatever v is
		})
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(s), &want) != nil || want == nil || !utf8.ValidString(s) || strings.Contains(s, `\u`) {
			return
		}
		if err != nil || len(got) != len(want) {
			t.Fatalf("got %q, %v", got, err)
		}
		for key, v := range want {
			if string(got[key]) != string(v) {
				t.Errorf("%q = %s, want %s", key, got[key], v)
			}
		}
	})
}

func FuzzStringsSurvive(f *testing.F) {
	f.Add("a \"b\" \\ \n\x00\x1b <&> é \xff")
	f.Add("\u2028\u2029")
	for c := range rune(utf8.RuneSelf) {
		f.Add(string(c))
	}
	f.Fuzz(func(t *testing.T, s string) {
		encoded := rawjson.AppendString(nil, s)
		var back string
		if err := json.Unmarshal(encoded, &back); err != nil || back != strings.ToValidUTF8(s, "\uFFFD") {
			t.Errorf("%q came back as %q, %v", s, back, err)
		}
		if got := rawjson.Value(encoded).Text(); got != back {
			t.Errorf("Text = %q, want %q", got, back)
		}
		if n := rawjson.EncodedLen(s); n != len(encoded)-2 {
			t.Errorf("EncodedLen = %d for %s", n, encoded)
		}
	})
}
