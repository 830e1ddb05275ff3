package config

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"retro/internal/rawjson"
	"retro/internal/textfile"
)

// readFile applies a settings file, which may have comments and trailing commas.
// Every hook reads it, which is why it is not given to encoding/json.
func (s *Settings) readFile(path string, layer Layer, fields []field) {
	raw, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err != nil {
		s.Problems = append(s.Problems, err.Error())
		return
	}
	text, _ := textfile.Decode(raw)
	text = strings.TrimSpace(string(jsonc.ToJSON([]byte(text))))
	if text == "" {
		return
	}
	rest, err := rawjson.Fields(text, func(string, rawjson.Value) {})
	if err == nil && rest != "" {
		err = errors.New("there is text after the closing brace")
	}
	if err != nil {
		s.report(path, fmt.Errorf("%w, so the file is ignored", err))
		return
	}
	rawjson.Value(text).Each(func(key string, v rawjson.Value) {
		if v == "null" || strings.HasPrefix(key, "$") {
			return
		}
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == key || fold(f.key) == fold(key) })
		if i < 0 {
			s.report(path, fmt.Errorf("%.40q is not a setting", key))
		} else if value, err := fields[i].text(v); err != nil {
			s.report(path, err)
		} else {
			s.apply(fields[i], value, layer, path)
		}
	})
}
