package search_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"retro/internal/search"
	"retro/internal/sim/simtest"
)

type text = search.Text[int]

func parse(t *testing.T, query string) *search.Query {
	t.Helper()
	q, err := search.Parse(query)
	simtest.Must(t, err)
	return q
}

// rank gives each text a session of its own, a minute after the last.
func rank(q *search.Query, texts ...text) []search.Hit[int] {
	ranking := search.NewRanking[int](q)
	for i, t := range texts {
		t.Where, t.Session, t.Time = i, fmt.Sprint("s", i), time.Unix(int64(60*i), 0)
		ranking.Add(t)
	}
	hits, _ := ranking.Best(len(texts))
	return hits
}

func quoted(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

// escaped writes s as a JSON string in which every character is a \u escape.
func escaped(s string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		fmt.Fprintf(&out, `\u%04X`, unit)
	}
	return `"` + out.String() + `"`
}

func TestWhatAQueryFinds(t *testing.T) {
	for _, c := range []struct {
		name, query, body string
		found             bool
	}{
		{"another case", "REDIS", "Use Redis.", true},
		{"another order", "cache redis", "Redis is the cache.", true},
		{"another ending", "caching", "It is cached.", true},
		{"a doubled letter", "logging", "the logs", true},
		{"a part of a name", "token", "call refreshTokenOnce", true},
		{"not the middle of a word", "port", "import the report", false},
		{"not the start of a longer word", "cat", "catalogue", false},
		{"not another code", "TS2304", "error TS23041", false},
		{"all of a few words", "redis cache size", "Redis is the cache.", false},
		{"a question", "What did we decide about caching?", "No cache for prices.", true},
		{"not a question's frame", "What did we decide about caching?", "What did we decide about lunch?", false},
		{"the subject of a question", "what did we decide about error handling", "handling of dates", false},
		{"only filler", "to be or not", "To be, or not to be", true},
		{"other numbers and paths", "/srv/a/b.js:12 listen EADDRINUSE: address already in use 127.0.0.1:3000", "listen EADDRINUSE: address already in use :::8080 at /home/x/y.js:7", true},
		{"another hash", "fatal: bad object a1b2c3d4e5", "fatal: bad object 99ffee00", true},
		{"a path alone", "src/cart/total.ts", "cannot read /home/me/src/cart/total.ts", true},
		{"a number that is meant", "issue 92", "issue 93", false},
		{"all of a flag", "what did we decide about --no-verify", "verify the result", false},
		{"no pattern", "ca.*e", "cache", false},
		{"a pattern's own text", `grep "(a|b)\d+"`, `grep "(a|b)\d+" file`, true},
		{"quotes and backslashes", `"C:\Users\zoe"`, `open "C:\Users\zoe" failed`, true},
		{"colours", "panic", "\x1b[31mpanic\x1b[0m: nil", true},
		{"accents", "ÉCHEC", "un échec", true},
		{"Cyrillic", "что мы решили про кэширование", "КЭШИРОВАНИЯ не будет", true},
		{"Greek", "οδός", "ΟΔΌΣ", true},
		{"Chinese", "缓存", "我们不要用缓存了", true},
		{"a Chinese question", "我们关于缓存决定了什么", "价格不要缓存", true},
		{"other Chinese", "缓存", "保存之后缓慢", false},
		{"one character", "锁", "数据库死锁了", true},
		{"beyond 16 bits", "𠮷野", "𠮷野家", true},
		{"a Japanese question", "キャッシュについて何を決めましたか", "価格はキャッシュしない", true},
		{"Latin among Japanese", "redis", "キャッシュはRedisにする", true},
		{"Korean", "캐시는", "가격은 캐시를 쓰지 않는다", true},
		{"Thai", "ฐานข้อมูล", "เชื่อมต่อฐานข้อมูลไม่ได้", true},
		{"no secret", "hunter2hunter2", "DB_PASSWORD=hunter2hunter2", false},
		{"no marker", "redacted", "DB_PASSWORD=[REDACTED]", false},
		{"no withheld file", "contents withheld", "[contents withheld]", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			q := parse(t, c.query)
			simtest.Equal(t, len(rank(q, text{Kind: search.Prompt, Body: c.body})) == 1, c.found)
			for _, encoded := range []string{quoted(c.body), escaped(c.body)} {
				if c.found && (!q.MayBeIn(strings.NewReader(encoded)) || !q.MayBeInLine(encoded)) {
					t.Errorf("the sieve stops %s", encoded)
				}
			}
		})
	}
}

func TestAQueryNeedsWords(t *testing.T) {
	for _, query := range []string{"", " \n", ".*", "[REDACTED]"} {
		if _, err := search.Parse(query); err == nil {
			t.Errorf("%q was taken", query)
		}
	}
}

func TestTheSieve(t *testing.T) {
	q := parse(t, "zeppelin hangar")
	simtest.Equal(t, q.MayBeIn(strings.NewReader(`{"text":"a zeppelin"}`)), false)
	simtest.Equal(t, q.MayBeIn(iotest.ErrReader(errors.New("bad disk"))), true)
	for offset := 64<<10 - 70; offset < 64<<10+10; offset++ { // across the end of a chunk
		if !q.MayBeIn(strings.NewReader("Hangar," + strings.Repeat("x ", offset)[:offset] + escaped("ZEPPELIN") + "\n")) {
			t.Errorf("missed at offset %d", offset)
		}
	}
}

func TestTheSieveStopsNoMatch(t *testing.T) {
	texts := rapid.StringOfN(rapid.RuneFrom([]rune("abkKsſu0 \"\\/\n<éÉßẞσςΣİıK缓存キ𠮷\x1b\u0301")), 1, 30, -1)
	rapid.Check(t, func(t *rapid.T) {
		query := texts.Draw(t, "query")
		q, err := search.Parse(query)
		if err != nil {
			return
		}
		body := texts.Draw(t, "before") + " " + rapid.SampledFrom([]string{query, strings.ToUpper(query)}).Draw(t, "middle") + " " + texts.Draw(t, "after")
		if strings.Contains(body, "\x1b") || !q.Matches(body, "") { // a colour in the middle of a word is not looked past
			return
		}
		if !q.MayBeIn(strings.NewReader(quoted(body))) || !q.MayBeInLine(escaped(body)) || !q.MayMatch(body) {
			t.Fatalf("the sieve stops %q", body)
		}
		if excerpt := rank(q, text{Kind: search.Reply, Body: body})[0].Examples[0].Excerpt; !utf8.ValidString(excerpt) {
			t.Fatalf("the excerpt is %q", excerpt)
		}
	})
}

func TestTheBestComesFirst(t *testing.T) {
	filler := strings.Repeat("And so on. ", 60)
	for _, c := range []struct {
		name, query string
		best, other text
	}{
		{"the phrase", "rate limit", text{Kind: search.Reply, Body: "a rate limit"}, text{Kind: search.Reply, Body: "limit the rate"}},
		{"words together", "redis timeout", text{Kind: search.Reply, Body: "timeout in redis" + filler}, text{Kind: search.Reply, Body: "redis " + filler + "timeout"}},
		{"more of the words", "why is the redis cache so slow", text{Kind: search.Command, Body: "slow redis cache"}, text{Kind: search.Prompt, Body: "redis cache"}},
		{"a decision", "what did we decide about caching", text{Kind: search.Reply, Body: "We chose no cache."}, text{Kind: search.Reply, Body: "Cleared the cache."}},
		{"an error", "have I hit ENOSPC before", text{Kind: search.Error, Body: "ENOSPC", Line: "ENOSPC"}, text{Kind: search.Prompt, Body: "ENOSPC"}},
		{"a command", "how do I run the linter", text{Kind: search.Command, Body: "make linter"}, text{Kind: search.Prompt, Body: "run the linter"}},
		{"the same number", "port 3000 is taken", text{Kind: search.Reply, Body: "port 3000 is taken"}, text{Kind: search.Prompt, Body: "port 8080 is taken"}},
		{"the person's word", "what did we decide about caching", text{Kind: search.Prompt, Body: "don't cache it"}, text{Kind: search.Reply, Body: "It reads the cache instead."}},
		{"prose", "migrations", text{Kind: search.Reply, Body: "I wrote migrations by hand."}, text{Kind: search.Reply, Body: "I wrote `db/migrations/1.sql`."}},
		{"a lesson", "migrations", text{Kind: search.Lesson, Body: "Run migrations first."}, text{Kind: search.Prompt, Body: "run migrations"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			hits := rank(parse(t, c.query), c.best, c.other)
			simtest.Equal(t, len(hits), 2)
			simtest.Equal(t, hits[0].Examples[0].Where, 0)
		})
	}
}

func TestRepeatsAreFolded(t *testing.T) {
	failure := func(line string) text { return text{Kind: search.Error, Body: "Exit code 1\n" + line, Line: line} }
	hits := rank(parse(t, "connection refused"),
		failure("connection refused on port 5432 in /srv/a/db.go"), failure("Connection refused on port 6543 in /home/b/main.go"),
		failure("connection refused by the proxy"))
	simtest.Equal(t, len(hits), 2)
	simtest.Equal(t, hits[0].Count, 2)
	simtest.Equal(t, hits[0].Sessions, 2)
	simtest.Equal(t, hits[0].Examples[0].Excerpt, "Connection refused on port 6543 in /home/b/main.go")
}

func TestErrorsAreFoldedByTheirCauseOrTheirWords(t *testing.T) {
	failure := func(line, cause string) text { return text{Kind: search.Error, Body: line, Line: line, Cause: cause} }
	hits := rank(parse(t, "no matches"), failure("no matches: *.txt", "glob"), failure("no matches: *.md", "glob"), failure("no matches: *.md", ""))
	simtest.Equal(t, len(hits), 1)
	simtest.Equal(t, hits[0].Count, 3)
}

func TestAnExcerptIsThePassageThatMatches(t *testing.T) {
	body := strings.Repeat("Nothing here. ", 100) + "Deploy with\nDB_PASSWORD=hunter2hunter2 set. " + strings.Repeat("Nor here. ", 100)
	excerpt := rank(parse(t, "deploy"), text{Kind: search.Reply, Body: body})[0].Examples[0].Excerpt
	if !strings.HasPrefix(excerpt, "Deploy with DB_PASSWORD=[REDACTED]") || !strings.HasSuffix(excerpt, "…") || len(excerpt) > 330 {
		t.Error(excerpt)
	}
}

func FuzzQuery(f *testing.F) {
	f.Add(`why did "make check" fail in src/app_test.go`, "make check failed in src/app_test.go")
	f.Add("缓存キー İß ENOENT fooBar", "the 缓存キー of foo_bar: enoent")
	f.Fuzz(func(t *testing.T, query, body string) {
		q, err := search.Parse(query)
		if err != nil {
			return
		}
		body = strings.ToValidUTF8(body, " ") // as every log line is
		if strings.Contains(body, "\x1b") || !q.Matches(body, "") {
			return
		}
		if !q.MayBeIn(strings.NewReader(quoted(body))) || !q.MayBeInLine(escaped(body)) || !q.MayMatch(body) {
			t.Errorf("the sieve stops %q", body)
		}
		if excerpt := rank(q, text{Kind: search.Reply, Body: body})[0].Examples[0].Excerpt; !utf8.ValidString(excerpt) {
			t.Errorf("the excerpt is %q", excerpt)
		}
	})
}
