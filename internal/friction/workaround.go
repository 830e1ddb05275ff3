package friction

import "fmt"

// workarounds pairs each failure with the call that got past it.
func workarounds(steps []step, fixes map[int]recovery) (signals []Signal) {
	reported := map[int]bool{}
	for i := range steps {
		fix, failed := fixes[i]
		if !failed || fix.remedy < 0 || reported[fix.end] {
			continue
		}
		reported[fix.end] = true // one signal for a run of tries
		s, remedy := &steps[i], &steps[fix.remedy]
		summary := fmt.Sprintf("%s failed (%s), then %s worked", s.quoted(), s.errorText(), remedy.quoted())
		if remedy.failed {
			summary = fmt.Sprintf("%s failed (%s), then %s ran and found faults in the code", s.quoted(), s.errorText(), remedy.quoted())
		} else if remedy.quoted() == s.quoted() {
			summary = fmt.Sprintf("%s failed (%s), then another try worked", s.quoted(), s.errorText())
		}
		signals = append(signals, Signal{Kind: Workaround, From: s.N, To: steps[fix.end].N, Summary: summary, Signature: s.cause.Signature})
	}
	return signals
}
