package report

import (
	"cmp"
	"slices"

	"retro/internal/friction"
)

// A tier says how soon something gets room in the page.
type tier int

// The tiers, most needed first.
const (
	citedEnds    tier = iota // the steps that a piece of evidence is about, in brief
	essentials               // prompts and failures, in brief
	citedWhole               // all the steps of a piece of evidence
	signals                  // with the steps at their ends
	searchable               // prompts, commands and errors, in full
	otherSteps               // reads, edits and replies
	plainOutputs             // of the commands that passed
)

// A piece is a signal, or a version of a step, that the page may have room for.
type piece struct {
	tier tier
	row  *row
	turn int // among its session's pieces of that tier
	size int // bytes that it adds to the step's earlier version

	signal   *friction.Signal
	step     *step
	searched bool // the filter is not complete without it
}

// byNeed orders pieces. Up to the signals the sessions take turns, so that each
// has something to show. After that the latest are served first, so that they are whole.
func byNeed(a, b piece) int {
	if a.tier <= signals {
		return cmp.Or(cmp.Compare(a.tier, b.tier), a.turn-b.turn, a.row.place-b.row.place)
	}
	return cmp.Or(cmp.Compare(a.tier, b.tier), a.row.place-b.row.place, a.turn-b.turn)
}

// A budget keeps the most needed pieces that fit its limit, whatever the order
// in which they are offered. It never holds much more than that.
type budget struct {
	limit, held int // bytes
	pieces      []piece
	refused     *piece // the most needed one that did not fit
}

func (b *budget) offer(p piece) {
	if b.refused != nil && byNeed(p, *b.refused) > 0 {
		p.drop()
		return
	}
	b.pieces = append(b.pieces, p)
	b.held += p.size
	if b.held > b.limit+b.limit/4 {
		b.trim()
	}
}

// trim puts the pieces in order, and drops those past the limit.
func (b *budget) trim() {
	slices.SortFunc(b.pieces, byNeed)
	for b.held > b.limit && len(b.pieces) > 0 {
		last := len(b.pieces) - 1
		b.refused = new(b.pieces[last])
		b.refused.drop()
		b.held -= b.refused.size
		b.pieces = slices.Delete(b.pieces, last, last+1)
	}
}

func (p piece) drop() { p.row.Partial = p.row.Partial || p.searched }

// spend gives the rows their signals, and the fullest version of each step that fits.
func (b *budget) spend(rows []*row) {
	b.trim()
	for _, p := range slices.Backward(b.pieces) {
		if p.signal != nil {
			p.row.Signals = append(p.row.Signals, *p.signal)
		} else {
			p.row.Steps = append(p.row.Steps, *p.step)
		}
	}
	for _, r := range rows {
		slices.Reverse(r.Signals)
		slices.SortStableFunc(r.Steps, func(a, b step) int { return a.N - b.N })
		r.Steps = slices.CompactFunc(r.Steps, func(a, b step) bool { return a.N == b.N })
	}
}
