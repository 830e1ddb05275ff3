package friction

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
)

// groups sorts the strands into causes: by signature, and then by what ties
// several signatures together, the surest tie first.
func (r *Ranking) groups() []*group {
	strands := slices.Collect(maps.Values(r.strands))
	heirs := successors(strands)
	groups := split(strands, func(t *strand) string {
		switch {
		case t.Like != "":
			return t.Like
		case t.released && heirs[past{signature: t.signature, detail: t.detail}] != "":
			return family(heirs[past{signature: t.signature, detail: t.detail}])
		}
		return family(t.signature)
	})
	r.tieByFolder(groups)
	tieByCure(groups)
	r.tieByHook(groups)
	r.tieRareLintRules(groups)
	return slices.Collect(maps.Values(groups))
}

// family is one name for the same complaint about an edit and about a write.
func family(signature string) string {
	if rest, ok := strings.CutPrefix(signature, string(session.Write)+": "); ok {
		return string(session.Edit) + ": " + rest
	}
	return signature
}

// A past failure is known only by these.
type past struct{ signature, detail string }

// successors returns the signature that has taken over each former one. It is ""
// if several have, or if the former one is still in use.
func successors(strands []*strand) map[past]string {
	heirs := map[past]string{}
	for _, t := range strands {
		if t.released {
			continue
		}
		for _, signature := range append([]string{t.signature}, t.former...) {
			was := past{signature: signature, detail: t.detail}
			heir, known := heirs[was]
			heirs[was] = t.signature
			if known && heir != t.signature || failure.IsVague(signature) {
				heirs[was] = ""
			}
		}
	}
	return heirs
}

// gather returns, for each value of a trait, the strands that would leave their
// groups for it. A group goes whole if isMostly says that the value is its own.
// A vague one is no cause, so each of its strands goes its own way.
func gather(groups map[string]*group, trait func(*strand) string, isMostly func(*group, share) bool) map[string]*group {
	destination := map[*strand]string{}
	for name, g := range groups {
		best := g.commonest(trait)
		whole := best.value != "" && !g.tied && isMostly(g, best)
		for _, t := range g.strands {
			switch {
			case failure.IsVague(name) || name == failure.RefusedByGit:
				destination[t] = trait(t)
			case whole:
				destination[t] = best.value
			}
		}
	}
	gathered := split(slices.Collect(maps.Keys(destination)), func(t *strand) string { return destination[t] })
	delete(gathered, "")
	return gathered
}

// move takes a part's strands out of their groups, and adds them to the group of that name.
func move(groups map[string]*group, part *group, name string) *group {
	for from, g := range groups {
		g.strands = slices.DeleteFunc(g.strands, func(t *strand) bool { return slices.Contains(part.strands, t) })
		if len(g.strands) == 0 {
			delete(groups, from)
		}
	}
	if groups[name] == nil {
		groups[name] = new(group)
	}
	groups[name].strands = append(groups[name].strands, part.strands...)
	groups[name].tied = true
	return groups[name]
}

// tieByFolder joins the errors that name one folder.
func (r *Ranking) tieByFolder(groups map[string]*group) {
	isMostly := func(g *group, folder share) bool { return 2*folder.sessions > g.sessions() }
	parts := gather(groups, byStrayFolder, isMostly)
	for _, folder := range slices.Sorted(maps.Keys(parts)) {
		part := parts[folder]
		signatures, title := part.shares(bySignature), "checks trip over files in "+folder
		if !r.isOften(part.sessions()) {
			continue
		}
		if strings.HasPrefix(signatures[0].value, failure.NoSuchPath) {
			if len(signatures) < 2 || signatures[1].sessions < 2 {
				continue // different guesses, and not paths that something keeps giving
			}
			title = "paths under " + folder + " do not exist"
		}
		move(groups, part, title).title = title
	}
}

// tieByCure joins the failures that the same thing put right in two sessions or more.
func tieByCure(groups map[string]*group) {
	isMostly := func(g *group, cure share) bool {
		ownsCure := g.commonest(bySignature).value == homeOf(cure.value)
		return ownsCure || 3*cure.sessions >= g.sessions() && 2*cure.sessions > g.sessionsWith(func(s sighting) bool { return s.of.worked })
	}
	parts := gather(groups, byCure, isMostly)
	for _, cure := range slices.Sorted(maps.Keys(parts)) {
		part, home := parts[cure], homeOf(cure)
		if groups[home] != nil {
			if g := move(groups, part, home); g.commonest(bySignature).value != home {
				g.title = home
			}
			continue
		}
		if n := part.commonest(byCure).sessions; n < 2 || n < 3 && strings.HasPrefix(cure, byPath) { // two guesses can be alike by chance
			continue
		}
		g := move(groups, part, "cured by "+cure)
		if first := g.commonest(bySignature); home != "" || failure.IsVague(first.value) || 2*first.sessions <= g.sessions() {
			g.title = titleOf(cure)
		}
	}
}

// titleOf names a cause by its cure.
func titleOf(cure string) string {
	switch {
	case cure == byInstall:
		return "the dependencies are not installed"
	case cure == byRoot:
		return "paths start from the wrong root"
	case strings.HasPrefix(cure, byPath):
		return cure
	}
	return cmp.Or(homeOf(cure), "failures that are cured by "+cure)
}

// homeOf returns the signature that names the cause which a cure implies, or "".
func homeOf(cure string) string {
	switch cure {
	case byFormatter:
		return failure.Unformatted
	case byFolder:
		return failure.InSubfolder
	}
	return ""
}

// tieByHook gives a git hook the failures that it reported and that are nothing by themselves.
func (r *Ranking) tieByHook(groups map[string]*group) {
	part := new(group)
	for name, g := range groups {
		if name == failure.RefusedByGit || g.sessions() < 2 || r.isNoise(g) {
			part.strands = append(part.strands, g.only(func(t *strand) bool { return t.ByHook }).strands...)
		}
	}
	if r.isOften(part.sessions()) {
		if g := move(groups, part, failure.RefusedByGit); g.commonest(bySignature).value != failure.RefusedByGit {
			g.title = failure.RefusedByGit
		}
	}
}
