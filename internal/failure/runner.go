package failure

import "strings"

// labelledByRunner reads the output again without what pnpm or turbo put before each line of a package's task.
func (c shellCall) labelledByRunner(cause *Cause) {
	if c.unlabelled || !strings.Contains(c.text, "pnpm") && !strings.Contains(c.output, "turbo") && !strings.Contains(c.text, "turbo") {
		return
	}
	var plain strings.Builder
	labels := map[string]bool{}
	for text := range strings.Lines(withoutColours(c.output)) {
		label, rest, _ := strings.Cut(text, ": ")
		if task, _, starts := strings.Cut(text, "$ "); starts && strings.Count(task, " ") == 1 { // pnpm's "apps/web lint$ eslint ."
			labels[task] = true
			continue
		}
		isTurbos := strings.Count(label, ":") == 1 && !strings.ContainsAny(label, " .") && strings.Contains(c.text, label[strings.IndexByte(label, ':')+1:])
		if labels[label] || isTurbos && !isTaskLabel(label+":") {
			labels[label], text = true, rest
		}
		plain.WriteString(text)
	}
	if len(labels) == 0 {
		return
	}
	again := shellCall{text: c.text, output: plain.String(), script: c.script, succeeded: c.succeeded, unlabelled: true}
	if better := again.cause(); better.Signature != "" {
		*cause = cause.replacedBy(better)
	}
}
