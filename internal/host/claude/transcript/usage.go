package transcript

import "retro/internal/rawjson"

// A response is one answer of the model. The transcript has a record for each
// of its blocks, and each repeats its usage as far as that was known.
type response struct {
	id     string
	output int   // tokens written
	fresh  int   // tokens read that were not in the cache
	calls  []int // the entries of the calls that it made
	next   *response
}

// responses are those of one file, to share their tokens out among its calls.
type responses struct {
	all    []*response
	latest map[string]*response // by agent
}

// see returns the response that a record is a part of.
func (all *responses) see(agent string, id, usage rawjson.Value) *response {
	if all.latest == nil {
		all.latest = map[string]*response{}
	}
	r := all.latest[agent]
	if r == nil || r.id != string(id) || id == "" {
		next := &response{id: string(clone(id))}
		if r != nil {
			r.next = next
		}
		r, all.all = next, append(all.all, next)
		all.latest[string(clone(rawjson.Value(agent)))] = r
	}
	fresh := 0
	usage.Each(func(key string, v rawjson.Value) {
		switch key {
		case "output_tokens":
			r.output = max(r.output, v.Int())
		case "input_tokens", "cache_creation_input_tokens":
			fresh += v.Int()
		}
	})
	r.fresh = max(r.fresh, fresh)
	return r
}

// share gives each call its part of the tokens that its response wrote, and of
// those that the next one read afresh. That also reads the person's prompts, and
// everything again once the cache has expired, so a call gets no more than its
// result could have taken.
func (all *responses) share(entries []*entry) {
	const bytesPerToken, wrapping = 2, 50 // fewer bytes than any real text takes; the tokens around a result
	for _, r := range all.all {
		most := 0
		for _, i := range r.calls {
			most += entries[i].step.Size/bytesPerToken + wrapping
		}
		read := 0
		if r.next != nil {
			read = min(max(r.next.fresh-r.output, 0), most) // it reads what this one wrote too
		}
		for _, i := range r.calls {
			step := &entries[i].step
			step.Tokens = r.output/len(r.calls) + read*(step.Size/bytesPerToken+wrapping)/most
		}
	}
}
