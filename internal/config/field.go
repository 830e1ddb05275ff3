package config

import (
	"fmt"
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
}

func setKey(fields []field, key string, v rawjson.Value) error {
	value := string(v)
	if v.IsString() {
		value = v.Text()
	}
	for _, f := range fields {
		if fold(f.key) == fold(key) {
			return f.set(value)
		}
	}
	return fmt.Errorf("%.40q is not a setting", key)
}

// fold makes max_output, maxOutput and MAX-OUTPUT the same key.
func fold(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(key), "_", ""), "-", ""))
}

func (f field) set(value string) error {
	value = strings.TrimSpace(value)
	if f.on != nil {
		switch strings.ToLower(value) {
		case "true", "1", "yes", "on":
			*f.on = true
		case "false", "0", "no", "off":
			*f.on = false
		default:
			return fmt.Errorf("%s is %.40q, but must be true or false", f.key, value)
		}
		return nil
	}
	n, err := strconv.Atoi(strings.TrimSuffix(value, ".0"))
	if err != nil || n < f.least || n > maxNumber {
		return fmt.Errorf("%s is %.40q, but must be a whole number from %d to %d", f.key, value, f.least, maxNumber)
	}
	*f.number = n
	return nil
}
