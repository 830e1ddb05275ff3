package capture

import (
	"slices"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/redact"
	"retro/internal/secret"
	"retro/internal/session"
)

// A tool that fills in a form is given the field's label in one argument, and
// what to type in another. Redaction sees each argument alone, and so would miss it.

// withholdFields removes what a call types into a field for a secret.
func withholdFields(raw *session.RawCall) {
	if secrets := typedSecrets(raw.Input, 0); len(secrets) > 0 {
		raw.Input = withoutStrings(raw.Input, secrets, 0)
		raw.Output, raw.Said = secret.RedactEach(raw.Output, secrets), secret.RedactEach(raw.Said, secrets)
	}
}

// typedSecrets returns the texts in v whose record labels them as a secret.
func typedSecrets(v rawjson.Value, depth int) (secrets []string) {
	if depth > maxDepth {
		return nil
	}
	if v.IsArray() {
		for item := range v.Items() {
			secrets = append(secrets, typedSecrets(item, depth+1)...)
		}
	}
	var value, text rawjson.Value
	var isField, isNamed bool
	v.Each(func(key string, member rawjson.Value) {
		switch {
		case !member.IsString():
			secrets = append(secrets, typedSecrets(member, depth+1)...)
		case key == "value":
			value = member
		case key == "text":
			text = member
		case key == "element", key == "selector", key == "label":
			isField = isField || secret.LabelsSecret(member.Text())
		case key == "name", key == "key":
			isNamed = isNamed || secret.LabelsSecret(member.Text())
		}
	})
	if isField || isNamed {
		secrets = append(secrets, value.Text())
	}
	if isField { // beside a name, a text is more likely a document
		secrets = append(secrets, text.Text())
	}
	return slices.DeleteFunc(secrets, func(typed string) bool { return typed == "" || typed == "true" || typed == "false" })
}

// withoutStrings returns v with each string that is one of the secrets redacted.
func withoutStrings(v rawjson.Value, secrets []string, depth int) rawjson.Value {
	switch {
	case depth > maxDepth+1:
	case v.IsObject():
		var kept rawjson.Object
		v.Each(func(key string, member rawjson.Value) { kept.Raw(key, withoutStrings(member, secrets, depth+1)) })
		return kept.Value()
	case v.IsArray():
		var items []string
		for item := range v.Items() {
			items = append(items, string(withoutStrings(item, secrets, depth+1)))
		}
		return rawjson.Value("[" + strings.Join(items, ",") + "]")
	case slices.Contains(secrets, v.Text()):
		return `"` + redact.Marker + `"`
	}
	return v
}
