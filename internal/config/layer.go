package config

// A Layer is a kind of place that a value can come from.
type Layer string

// The layers, weakest first.
const (
	Default  Layer = "default"
	User     Layer = "user"
	Project  Layer = "project"
	Variable Layer = "variable"
)

// A Setting is a value in force, with where it came from.
type Setting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Layer  Layer  `json:"layer" jsonschema_description:"default, user, project or variable"`
	Source string `json:"source,omitempty" jsonschema_description:"The file or the variable"`
}

// All returns every setting.
func (s Settings) All() (all []Setting) {
	for _, f := range s.fields() {
		in := s.Origin(f.key)
		in.Value = f.String()
		all = append(all, in)
	}
	return all
}

// Origin says where the value of a key came from.
func (s Settings) Origin(key string) Setting {
	in := Setting{Key: key, Layer: Default}
	for _, set := range s.set {
		if set.Key == key {
			in = set
		}
	}
	return in
}
