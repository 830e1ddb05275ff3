package history

import (
	"cmp"
	"math"
	"slices"

	"retro/internal/digest"
	"retro/internal/failure"
	"retro/internal/friction"
)

// Widespread is a cause that three sessions show, in two or more projects. Its counts are the
// sums of theirs, and its example and evidence are from the first.
type Widespread struct {
	friction.Recurring
	Projects []string `json:"projects"` // the worst hit first
}

// everywhere joins the failures that projects share. They must be given worst first.
func everywhere(recurring []friction.Recurring) []Widespread {
	all := []Widespread{}
	byName := map[string]int{}
	for _, r := range recurring {
		if r.Kind == failure.Test {
			continue // each project's tests are its own, whatever they are called
		}
		at, known := byName[r.Name()]
		if !known {
			at, byName[r.Name()] = len(all), len(all)
			all = append(all, Widespread{Recurring: r})
			all[at].Project = ""
		} else {
			all[at].add(r)
		}
		all[at].Projects = append(all[at].Projects, r.Project)
	}
	all = slices.DeleteFunc(all, func(w Widespread) bool { return len(w.Projects) < 2 || w.Sessions < 3 })
	slices.SortStableFunc(all, func(a, b Widespread) int {
		return cmp.Or(len(b.Projects)-len(a.Projects), friction.Worse(a.Recurring, b.Recurring))
	})
	return all
}

func (w *Widespread) add(r friction.Recurring) {
	for _, signature := range r.Signatures {
		if !slices.Contains(w.Signatures, signature) {
			w.Signatures = append(slices.Clip(w.Signatures), signature)
		}
	}
	w.Weight += r.Weight
	w.Sessions += r.Sessions
	w.Masked += r.Masked
	w.Count += r.Count
	w.StepsLost += r.StepsLost
	w.Minutes = math.Round((w.Minutes+r.Minutes)*10) / 10
	w.Tokens += r.Tokens
	w.LastSeen = max(w.LastSeen, r.LastSeen)
	if w.Suggested != nil && (r.Suggested == nil && r.Sessions > 1 && w.SuggestedScope == "" || r.Suggested != nil && !r.Suggested.Equal(*w.Suggested)) {
		w.Suggested, w.SuggestedScope = nil, "" // it suits one project, and not all
	}
	if r.EndedBy == "" {
		w.EndedBy = "" // it is not on everywhere
	}
	if w.Source != nil && (r.Source == nil || r.Source.Text != w.Source.Text) {
		w.Source = nil // it explains one project, and not the cause
	}
}

// Lead is the finding to deal with first: one that several projects share, if any.
func (f Findings) Lead() digest.Lead {
	if i := slices.IndexFunc(f.Everywhere, func(w Widespread) bool { return !w.IsHandled() }); i >= 0 {
		return digest.Lead{Failure: &f.Everywhere[i].Recurring}
	}
	return f.Findings.Lead()
}
