package shell

import (
	"strings"
	"testing"
)

func TestWritten(t *testing.T) {
	for line, want := range map[string]string{
		"echo >a 2>>b &>c; { x; } >d":                    "a b c d",
		"cat <a >/dev/null 2>&1; echo '>b'; [[ a > b ]]": "",
		"x > >(tee a)":        "a",
		"cat <<E >a\nrm b\nE": "a",
		"x | sudo tee -a a b; rm -r -d c; truncate -s 0 d":      "a b c c/** d",
		"rm -f a; rm -Rf b/ c.txt .d; mv e f.g; git rm -r h":    "a b c.txt .d b/** .d/** f.g e e/** h h/**",
		"touch -r a b; dd if=c of=d; curl -o e x; curl -o - x":  "b d e",
		"rm -r conf.d Shop.Api":                                 "conf.d Shop.Api conf.d/** Shop.Api/**",
		"sed s/a/b/ a; sed -n p b":                              "",
		"sed -i s/a/b/ a; sed -i '' -e p -e q b":                "a b",
		"sed -i --expression=p a; perl -pi -e s/a/b/ b":         "a b",
		"cp a b.txt; cp x/c dir; cp -t to d":                    "b.txt dir dir/c to to/d",
		"cp ../a .; mv b.go c.go":                               "a c.go b.go",
		"install -m 644 a bin; rsync -a b to --exclude c":       "bin bin/a to to/b",
		"git rm a; git -C x mv b.go c.go; git rm --cached d":    "a x/c.go x/b.go",
		"cd x && rm a ../b /c ~/d $HOME/e $PWD/f":               "x/a b /c ~/d ~/e x/f",
		"(cd x; rm a); rm b; sh -c 'cd y; rm c'; rm d":          "x/a b y/c d",
		"cd x; pushd y; rm a; popd; rm b":                       "x/y/a x/b",
		"rm $f \"$D/../a\" x/$f; cd $D; rm b ../c; cd; rm d /e": "x/$f /e",
		"set-content a x; Copy-Item -Destination b.md -Path c":  "a b.md",
	} {
		script := Parse(line)
		var files []string
		for i := range script {
			files = append(files, script.Written(i)...)
		}
		if got := strings.Join(files, " "); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
