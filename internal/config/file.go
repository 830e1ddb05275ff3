package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/tidwall/jsonc"

	"retro/internal/rawjson"
	"retro/internal/textfile"
)

// readFile applies a settings file, and reports whether there is one.
func (s *Settings) readFile(path string, layer Layer, fields []field) (found bool) {
	raw, err := textfile.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if target, err := os.Readlink(path); err == nil {
			s.report(path, fmt.Errorf("it is a link to %s, which is missing", target))
		}
		return false
	case errors.Is(err, textfile.ErrNotRegular), errors.Is(err, syscall.ENOTDIR): // so it says nothing
		s.Problems = append(s.Problems, err.Error())
	case errors.Is(err, textfile.ErrTooLarge) && !startMayDisable(path):
		s.Problems = append(s.Problems, err.Error())
	case err != nil:
		s.doubt(err.Error(), path, layer)
	default:
		s.parse(raw, path, layer, fields)
	}
	return true
}

// doubt switches retro off for a file or a value that cannot be read and may say so.
func (s *Settings) doubt(problem, source string, layer Layer) {
	s.Enabled, s.Doubt = false, problem
	s.Problems = append(s.Problems, problem)
	s.set = append(s.set, Setting{"enabled", "false", layer, source})
}

// mayDisable reports whether a broken file names the enabled setting other than to switch it on.
func mayDisable(raw []byte) bool {
	text, _ := textfile.Decode(raw)
	text = strings.ToLower(strings.ReplaceAll(text, "\x00", "")) // UTF-16 may lack its mark
	return slices.ContainsFunc(strings.Split(text, "enabled")[1:], func(after string) bool {
		return !strings.HasPrefix(strings.TrimLeft(after, "\"':= \t"), "true")
	})
}

// startMayDisable is mayDisable for as much of a large file as any other may have.
func startMayDisable(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, textfile.MaxSize))
	return err != nil || mayDisable(start)
}

// parse applies a file's text, which may have comments and trailing commas.
// Every hook reads it, which is why it is not given to encoding/json.
func (s *Settings) parse(raw []byte, path string, layer Layer, fields []field) {
	text, _ := textfile.Decode(raw)
	text = strings.TrimSpace(string(jsonc.ToJSON([]byte(text))))
	if text == "" { // as a full disk or a stray ">" leaves it, so it does not ask for the defaults
		s.report(path, errors.New("it is empty: write {} if it should set nothing"))
		return
	}
	rest, err := rawjson.Fields(text, func(string, rawjson.Value) {})
	if err == nil && rest != "" {
		err = errors.New("there is text after the closing brace")
	}
	if err != nil && strings.ContainsAny(text, "“”") {
		err = fmt.Errorf("%w (it has curly quotes: use plain ones)", err)
	}
	if err != nil && mayDisable(raw) {
		s.doubt(path+": "+err.Error(), path, layer)
		return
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
