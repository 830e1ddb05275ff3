package config

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"retro/internal/rawjson"
)

// maxNumber keeps days and milliseconds from overflowing a time.Duration.
const maxNumber = 100_000_000

// A field is one setting: its key and, by its type, where its value goes.
type field struct {
	key    string
	on     *bool
	number *int
	least  int
	word   *string
	path   *string
}

func (f field) set(value string, fromProject bool) error {
	value = strings.TrimSpace(value)
	switch {
	case f.on != nil:
		switch strings.ToLower(value) {
		case "true", "1", "yes", "on":
			*f.on = true
		case "false", "0", "no", "off":
			*f.on = false
		default:
			return fmt.Errorf("%s is %.40q, but must be true or false", f.key, value)
		}
	case f.number != nil:
		n, err := strconv.Atoi(strings.TrimSuffix(value, ".0"))
		if err != nil || n < f.least || n > maxNumber {
			return fmt.Errorf("%s is %.40q, but must be a whole number from %d to %d", f.key, value, f.least, maxNumber)
		}
		*f.number = n
	case f.word != nil:
		if len(value) > 100 || strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '{' }) {
			return fmt.Errorf("%s is %.40q, but must be one word, such as haiku", f.key, value)
		}
		*f.word = value
	default:
		path := filepath.Clean(strings.ReplaceAll(value, `\`, "/"))
		inside := filepath.IsLocal(path) && path != "." && !strings.EqualFold(strings.Split(filepath.ToSlash(path), "/")[0], ".git")
		if !inside && (fromProject || !filepath.IsAbs(path)) || strings.HasPrefix(value, "~") {
			return fmt.Errorf("%s is %.40q, but must be a folder inside the project", f.key, value)
		}
		*f.path = path
	}
	return nil
}

func (f field) String() string {
	switch {
	case f.on != nil:
		return strconv.FormatBool(*f.on)
	case f.number != nil:
		return strconv.Itoa(*f.number)
	case f.word != nil:
		return *f.word
	}
	return *f.path
}

// text is a file's value as a variable would have it.
func (f field) text(v rawjson.Value) (string, error) {
	switch {
	case v.IsString():
		return v.Text(), nil
	case f.word != nil || f.path != nil:
		return "", fmt.Errorf("%s is %.40s, but must be a string", f.key, v)
	}
	return string(v), nil
}

// fold makes max_output, maxOutput and MAX-OUTPUT the same key.
func fold(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(key), "_", ""), "-", ""))
}
