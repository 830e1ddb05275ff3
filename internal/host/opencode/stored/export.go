package stored

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"

	"retro/internal/rawjson"
)

// An export is a file with one session.
type export struct {
	header
	items rawjson.Value
}

func isExport(start []byte) bool {
	start = bytes.Join(bytes.Fields(bytes.TrimPrefix(start, []byte("\ufeff"))), nil)
	return bytes.HasPrefix(start, []byte(`{"info":{"id":"ses`))
}

func openExport(file string) (source, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var compact bytes.Buffer // as the hooks get their inputs
	if err := json.Compact(&compact, bytes.TrimPrefix(text, []byte("\ufeff"))); err != nil {
		return nil, errors.New("the exported session is damaged: " + err.Error())
	}
	whole := rawjson.Value(compact.String())
	info := whole.Get("info")
	return export{items: whole.Get("messages"), header: header{
		file: file, id: info.Get("id").Text(), parent: info.Get("parentID").Text(),
		dir:   cmp.Or(info.Get("location").Get("directory"), info.Get("directory")).Text(),
		agent: info.Get("agent").Text(), version: info.Get("version").Text(),
		began: stamp(info, "created"), modified: stamp(info, "updated"), size: int64(len(text)),
	}}, nil
}

func (e export) headers(id string, _ bool) ([]header, error) {
	if id != "" && id != e.id {
		return nil, nil
	}
	return []header{e.header}, nil
}

func (e export) messages(string, int64) (all []message, _ error) {
	for item := range e.items.Items() {
		m := message{id: item.Get("id").Text(), kind: item.Get("type").Text(), data: item}
		if info := item.Get("info"); info != "" {
			m = message{id: info.Get("id").Text(), data: info}
			for part := range item.Get("parts").Items() {
				m.parts = append(m.parts, part)
			}
		}
		all = append(all, m)
	}
	return all, nil
}

func (export) Close() error { return nil }
