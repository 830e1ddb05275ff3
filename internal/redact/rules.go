package redact

import (
	"math/bits"
	"strings"
	"sync"
)

// A rule finds one kind of secret. Its anchor is text that such a secret always
// has in or beside it, and match is called with the offset of each occurrence.
// To keep the search linear, a match that finds nothing must read only a
// bounded distance, or no further than the next anchor.
type rule struct {
	anchor string
	match  func(s string, at int) span
}

// letter, as the first byte of an anchor, stands for any letter.
const letter = "\x00"

var rules = [...]rule{
	{"-", dashedToken},
	{"_", underscoredToken},
	{"SG.", dottedToken},
	{"ya29.", dottedToken},
	{"hvs.", dottedToken},
	{"AIza", googleKey},
	{"AKIA", awsKeyID},
	{"ASIA", awsKeyID},
	{"AKIA", awsSecretAfterID},
	{"eyJ", jwt},
	{armor, privateKey},
	{"://", urlCredentials},
	{"://", webhook},
	{"@tcp(", dsnPassword},
	{"=", assignment},
	{":", assignment},
	{letter + `",`, argumentPair},
	{letter + `',`, argumentPair},
	{letter + "  ", tableCell},
	{letter + "\t", tableCell},
	{letter + " |", tableCell},
	{letter + " │", tableCell},
	{letter + "|", tableCell},
	{"D,", tableCell},
	{"N,", tableCell},
	{"T,", tableCell},
	{"Y,", tableCell},
	{"</", xmlElement},
	{"-", flagValue},
	{"Bearer ", bearerToken},
	{"bearer ", bearerToken},
	{" is ", statedSecret},
	{"word ", wordAfterName},
	{"WORD ", wordAfterName},
	{"TOKEN ", wordAfterName},
	{"KEY ", wordAfterName},
	{"_access_key ", wordAfterName},
	{"BY '", sqlPassword},
	{"by '", sqlPassword},
	{":", grepLine},
	{"-", grepLine},
	{": line ", sourcedLine},
	{": not found", sourcedWord},
}

// A ruleSet has one bit for each of the rules.
type ruleSet uint64

// The build fails here when the rules outgrow a ruleSet.
const _ ruleSet = 1 << (len(rules) - 1)

// anchors lets one pass over a text look for every anchor at once.
// allows[n][c] is the rules whose anchor has the byte c at index n, or is too
// short to have that index. It is filled on first use, not at start-up.
var anchors struct {
	once   sync.Once
	allows [3][256]ruleSet
}

func indexAnchors() {
	for position := range anchors.allows {
		allows := &anchors.allows[position]
		var tooShort ruleSet
		for i, r := range &rules {
			if position < len(r.anchor) {
				allows[r.anchor[position]] |= 1 << i
			} else {
				tooShort |= 1 << i
			}
		}
		for c := range allows {
			allows[c] |= tooShort
		}
	}
	first := &anchors.allows[0]
	for c := 'a'; c <= 'z'; c++ {
		first[c] |= first[letter[0]]
		first[c-'a'+'A'] |= first[letter[0]]
	}
	first[letter[0]] = 0
}

// nextAnchor returns the first offset from i on at which some rules may apply,
// and those rules. No secret is anchored in the last two bytes.
func nextAnchor(s string, i int) (int, ruleSet) {
	allows := &anchors.allows
	for ; i < len(s)-2; i++ {
		if set := allows[0][s[i]] & allows[1][s[i+1]] & allows[2][s[i+2]]; set != 0 {
			return i, set
		}
	}
	return len(s), 0
}

// find returns the secrets in s, in no order and possibly overlapping. Each rule
// skips only the text that it matched itself, so one rule's short match cannot
// keep another from finding a longer secret that starts inside it.
func find(s string) []span {
	anchors.once.Do(indexAnchors)
	var secrets []span
	var resume [len(rules)]int // where each rule's last match ended
	for at, set := nextAnchor(s, 0); set != 0; at, set = nextAnchor(s, at+1) {
		for ; set != 0; set &= set - 1 { // each rule in the set, from the lowest bit up
			i := bits.TrailingZeros64(uint64(set))
			anchor := rules[i].anchor // nextAnchor has compared its first three bytes
			if at < resume[i] || len(anchor) > 3 && !strings.HasPrefix(s[at+3:], anchor[3:]) {
				continue
			}
			if sp := rules[i].match(s, at); !sp.empty() {
				resume[i] = sp.end
				if s[sp.start:sp.end] != Marker {
					secrets = append(secrets, sp)
				}
			}
		}
	}
	return secrets
}
