package prompts

import (
	"os"
	"path/filepath"
	"strconv"

	"retro/internal/atomicfile"
	"retro/internal/project"
	"retro/internal/rawjson"
	"retro/internal/textfile"
)

// versionsFile holds the version of each default that the project has been given.
const versionsFile = "versions.json"

// Seed gives the project its own copy of each prompt, once, from the layer in
// force. It never overwrites one, nor brings back one that was deleted: a newer
// default arrives under updates/.
func (l Layers) Seed() error {
	dir, err := project.Inside(l.root, l.project)
	if err != nil {
		return err
	}
	raw, _ := textfile.Read(filepath.Join(dir, versionsFile)) // without it, nothing was seeded
	saved, _ := textfile.Decode(raw)
	var versions rawjson.Object
	changed := false
	for _, name := range Names() {
		text, version := name.embedded().text, name.embedded().version
		given := rawjson.Value(saved).Get(string(name)).Int()
		if versions.Int(string(name), max(given, version)); given >= version {
			continue
		}
		changed = true
		switch inForce := l.Load(name); {
		case given == 0 && !exists(filepath.Join(dir, string(name)+".md")):
			err = l.write(string(name)+".md", inForce.Text)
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
	return l.write(versionsFile, string(versions.Value())+"\n")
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
