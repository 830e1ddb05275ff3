package suggest

import (
	"strings"

	"retro/internal/failure"
	"retro/internal/rule"
)

// The parts of signatures that say which word is at fault.
const (
	notFound       = "command not found: "
	unknownCommand = ": unknown command "
	unknownTask    = ": unknown task "
	unknownOption  = ": unknown option "
)

// knownFixes returns what ends a failure even if no session found it: a true
// equivalent, which is sure, or another name for a missing program that has passed.
func knownFixes(signature string, passed Passed) (fixes []Fix) {
	sure := func(from, to string) []Fix { return []Fix{{Rule: rewrite(from, to), Sure: true, Machine: true}} }
	switch signature {
	case failure.UnmatchedGlob:
		return []Fix{{Rule: rule.Spec{Shell: rule.Shell{PlainGlobs: true}}, Sure: true, Machine: true}}
	case "cat" + unknownOption + "-A":
		return sure("cat -A", "cat -vet")
	case "cat" + unknownOption + "--show-all":
		return sure("cat --show-all", "cat -vet")
	case "sed" + unknownOption + "-r":
		return sure("sed -r", "sed -E")
	case "sed: -i needs a suffix on this system":
		return sure("sed -i", "sed -i ''")
	}
	if program, isMissing := strings.CutPrefix(signature, notFound); isMissing {
		for _, name := range otherNames(program) {
			if passed.has(name) {
				fixes = append(fixes, Fix{Rule: rewrite(program, name), Machine: true})
			}
		}
	}
	return fixes
}

// otherNames returns what the same program is called on other systems. Programs
// that are only alike, such as npm and pnpm or rg and grep, are not among them.
func otherNames(program string) []string {
	switch program {
	case "python":
		return []string{"python3", "py"}
	case "python3":
		return []string{"python", "py"}
	case "pip":
		return []string{"pip3", "python3 -m pip"}
	case "pip3":
		return []string{"pip", "python3 -m pip"}
	case "docker-compose":
		return []string{"docker compose"}
	case "fd":
		return []string{"fdfind"}
	case "bat":
		return []string{"batcat"}
	case "sha256sum":
		return []string{"shasum -a 256", "gsha256sum"}
	}
	if isAmong(program, "timeout sed grep awk find xargs date stat readlink realpath du head tail sort cat ls tac shuf nproc md5sum base64 tar") {
		return []string{"g" + program} // GNU's, beside BSD's
	}
	return nil
}

func rewrite(from, to string) rule.Spec { return rule.Spec{Rewrite: rule.Rewrite{From: from, To: to}} }
