package prompts

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"retro/internal/atomicfile"
	"retro/internal/config"
	"retro/internal/project"
	"retro/internal/textfile"
)

// versionsFile holds the version of each default that the project has been given.
const versionsFile = "versions.json"

// Seed gives the project its own copy of each default prompt, once. It never
// overwrites one, nor brings back one that was deleted: a newer default arrives
// under updates/.
//
// Every clone that seeds writes the same bytes, so their commits merge. A prompt
// of which the person has their own is left out: theirs would differ from a
// teammate's, and the default would displace it.
func (l Layers) Seed() error {
	dir, err := project.Inside(l.root, l.project)
	if err != nil {
		return err
	}
	versions, err := readVersions(filepath.Join(dir, versionsFile))
	if err != nil {
		return err
	}
	changed := false
	for _, name := range Names() {
		text, version := name.embedded().text, name.embedded().version
		given := versions[name]
		if given >= version {
			continue
		}
		versions[name], changed = version, true
		switch inForce := l.Load(name); {
		case given == 0 && inForce.Layer == config.User:
		case given == 0 && !exists(filepath.Join(dir, string(name)+".md")):
			err = l.write(string(name)+".md", text)
		case inForce.Text != text:
			notice := "<!-- Not in use. This is retro's newer default: copy what you like into ../" + string(name) + ".md, and delete this file. -->\n\n"
			err = l.write(filepath.Join("updates", string(name)+".v"+strconv.Itoa(version)+".md"), notice+text)
		}
		if err != nil {
			return err
		}
	}
	if !changed {
		return nil
	}
	data, err := json.Marshal(versions)
	if err != nil {
		return err
	}
	return l.write(versionsFile, string(data)+"\n")
}

func readVersions(path string) (map[Name]int, error) {
	versions := map[Name]int{}
	raw, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return versions, nil
	}
	if err != nil {
		return nil, err
	}
	text, _ := textfile.Decode(raw)
	if err := json.Unmarshal([]byte(text), &versions); err != nil || versions == nil {
		return nil, errors.New(path + " is not a JSON object of version numbers: correct or delete it")
	}
	return versions, nil
}

func (l Layers) write(name, text string) error {
	path, err := project.Inside(l.root, filepath.Join(l.project, name))
	if err != nil {
		return err
	}
	return atomicfile.WriteShared(path, []byte(text))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
