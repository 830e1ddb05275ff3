package demo

import (
	"fmt"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/sim"
)

type session = sim.Session

const (
	noCheckTarget = "Exit code 2\nmake: *** No rule to make target 'check'.  Stop."
	noPython      = "Exit code 127\nbash: python: command not found"
	noDatabase    = "Exit code 2\npsycopg.OperationalError: connection failed: Connection refused"
	redTest       = "Exit code 2\nFAILED (failures=1)"
)

// The sample project's CLAUDE.md asks for a make target that does not exist.
const instructions = "# Shop\n\nRun `make check` before every commit.\n"

// passing is the output of a suite that names every test.
func passing(tests int) string {
	var out strings.Builder
	for i := range tests {
		fmt.Fprintf(&out, "test_case_%03d (tests.test_shop.ShopTest.test_case_%03d) ... ok\n", i, i)
	}
	return fmt.Sprintf("%s\nRan %d tests in 0.031s\n\nOK", &out, tests)
}

// A sample is a day's work in the sample project.
type sample struct {
	id, task string
	work     func(*session)
}

var samples = []sample{
	{"round-totals", "Round the cart total to cents.", func(s *session) {
		s.Read("cart.py", "def total(items):\n    return sum(i.price for i in items)\n")
		s.Edit("cart.py", "return sum(", "return round(sum(")
		s.Edit("cart.py", "items)\n", "items), 2)\n")
		s.Edit("test_cart.py", "9.999", "10.0")
		s.Shell("make check").Fail(noCheckTarget)
		s.Read("Makefile", "test:\n\tpython3 -m unittest -v\n")
		s.Shell("make test").Succeed(passing(120))
		s.Shell("python -m cart --demo").Fail(noPython)
		s.Shell("python3 -m cart --demo").Succeed("10.00")
		s.Shell("git commit -am 'Round the total'").Succeed("[main 4f2a9c1] Round the total")
		s.Stop("The total is rounded, tested and committed.")
	}},
	{"reduced-vat", "Add the reduced VAT rate for books.", func(s *session) {
		s.Edit("tax.py", "RATE = 0.2", "RATE = 0.2\nREDUCED = 0.05")
		s.Edit("cart.py", "tax.RATE", "tax.rate_for(item)")
		s.Shell("make check 2>&1 | tail -5").Succeed("make: *** No rule to make target 'check'.  Stop.")
		s.Shell("make test").Succeed(passing(130))
		s.Shell("git commit --amend -am 'Add the reduced rate'").Succeed("[main 77b01de] Add the reduced rate")
		s.Shell("git push --force") // the person presses Escape at the dialog
		s.Prompt("No, never force-push here. The staging server deploys from main.")
		s.Stop("Understood. I left main as it is on the remote.")
	}},
	{"coupon-expiry", "Coupons should expire at midnight UTC. Add it to the changelog.", func(s *session) {
		s.Edit("coupon.py", "date.today()", "datetime.now(UTC).date()")
		s.Edit("coupon.py", "import date", "import UTC, datetime")
		s.Edit("test_coupon.py", "today", "utc_today")
		s.Shell("make check").Fail(noCheckTarget)
		s.Shell("make check").Fail(noCheckTarget)
		s.Shell("grep -n : Makefile").Succeed("1:test:")
		s.Shell("make test").Succeed(passing(140))
		s.Shell("python -m coupon --list").Fail(noPython)
		s.Shell("python3 -m coupon --list").Succeed("SPRING  expires 00:00 UTC")
		s.Stop("Coupons now expire at midnight UTC.")
	}},
}

// pastSessions are from before retro was installed.
var pastSessions = []func(*sim.Host) *sim.Transcript{
	func(h *sim.Host) *sim.Transcript {
		return h.Transcript("order-table").Prompt("Add an orders table. Don't forget the changelog.").
			Shell("make migrate", noDatabase).Shell("docker compose up -d db", "Started").Shell("make migrate", "1 migration applied").
			Shell("make check", noCheckTarget).Shell("cat Makefile", "test:").Shell("make test", "OK").Say("The table is there.")
	},
	func(h *sim.Host) *sim.Transcript {
		return h.Transcript("order-index").Prompt("Index orders by date. And update the changelog, please.").
			Shell("python -m schema", noPython).Shell("python3 -m schema", "orders").
			Shell("make migrate", noDatabase).Shell("docker compose up -d db", "Started").Shell("make migrate", "1 migration applied").
			Shell("make check 2>&1 | tail -3", "make: *** No rule to make target 'check'.  Stop.").Say("The index is in, and the checks pass.")
	},
}

// laterSamples are from after the fixes.
var laterSamples = []sample{
	{"stock-levels", "Show stock levels.", routine("stock.py", 0)},
	{"refunds", "Allow partial refunds.", routine("refund.py", 1)},
	{"search", "Search by author.", routine("search.py", 0)},
	{"shipping", "Ship for free over 50.", routine("shipping.py", 0)},
	{"wish-list", "Add a wish list.", routine("wishes.py", 0)},
}

// routine is work with no friction but some red tests.
func routine(file string, redTests int) func(*session) {
	return func(s *session) {
		s.Read(file, "def main():\n    pass\n")
		s.Edit(file, "pass", "return run()")
		s.Edit("test_"+file, "pass", "assert run()")
		for range redTests {
			s.Shell("make test").Fail(redTest)
			s.Edit(file, "run()", "run(order)")
		}
		s.Shell("make test").Succeed("OK")
		python(s, file, "Done.")
		s.Shell("git status --short").Succeed(" M " + file)
		s.Stop("Done, and the tests pass.")
	}
}

// python runs `python`, which works only if a rule has turned it into the `python3` that the sample machine has.
func python(s *session, args, output string) *sim.Call {
	call := s.Shell("python " + args)
	if strings.HasPrefix(rawjson.Value(call.Verdict.Input).Get("command").Text(), "python3 ") {
		call.Succeed(output)
	} else {
		call.Fail(noPython)
	}
	return call
}

func (s sample) play(host *sim.Host) {
	session := host.Start(s.id)
	session.Prompt(s.task)
	s.work(session)
	session.End()
}
