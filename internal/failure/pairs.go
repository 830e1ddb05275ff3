package failure

// A pairSet is a Bloom filter of the pairs of neighbouring bytes in a line. The
// rules look for hundreds of phrases in every line. A phrase with a pair that the
// set lacks cannot be in the line, which saves most of the searches.
type pairSet [8]uint64

func pairBit(a, b byte) (word int, bit uint64) {
	n := (uint(a)*37 + uint(b)) % 512
	return int(n / 64), 1 << (n % 64)
}

func newLine(text string) line {
	l := line{text: text, low: lower(text), pairs: new(pairSet)}
	for i := 1; i < len(text); i++ {
		word, bit := pairBit(l.low[i-1], l.low[i])
		l.pairs[word] |= bit
	}
	l.weight = weigh(l)
	return l
}

func (p *pairSet) mayHave(phrase string) bool {
	for i := 1; i < len(phrase) && p != nil; i++ {
		if word, bit := pairBit(phrase[i-1], phrase[i]); p[word]&bit == 0 {
			return false
		}
	}
	return true
}
