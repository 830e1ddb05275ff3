package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"retro/internal/atomicfile"
	"retro/internal/textfile"
)

// A version is a file's content at one time. A nil *version is an absent file.
type version struct {
	Data rawString   `json:"data"`
	Mode fs.FileMode `json:"mode"`
}

func readVersion(path string) (*version, error) {
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return &version{Data: rawString(data), Mode: info.Mode().Perm()}, nil
}

// readText is readVersion for a file that is to be split into lines.
func readText(path string) (*version, error) {
	v, err := readVersion(path)
	if err != nil {
		return nil, err
	}
	text, _ := v.decode()
	if err := textfile.CheckLineEnds(text); err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return v, nil
}

// put makes v the content of path.
func (v *version) put(path string) error {
	if v == nil {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(v.Data), v.Mode)
}

func (v *version) decode() (string, textfile.Encoding) {
	if v == nil {
		return "", textfile.UTF8
	}
	return textfile.Decode([]byte(v.Data))
}

// withText returns a version that holds text in v's encoding and mode.
func (v *version) withText(text string) *version {
	_, enc := v.decode()
	return &version{Data: rawString(enc.Encode(text)), Mode: v.Mode}
}

// sum identifies v's bytes. It is "" for an absent file.
func (v *version) sum() string {
	if v == nil {
		return ""
	}
	return digest(string(v.Data))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// rawString is a string that survives JSON even if it is not UTF-8: it is then
// written as {"base64": …}, where a plain string would be altered.
type rawString string

type binary struct {
	Base64 []byte `json:"base64"`
}

func (e rawString) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(e)) {
		return json.Marshal(string(e))
	}
	return json.Marshal(binary{[]byte(e)})
}

func (e *rawString) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(e))
	}
	var b binary
	err := json.Unmarshal(data, &b)
	*e = rawString(b.Base64)
	return err
}
