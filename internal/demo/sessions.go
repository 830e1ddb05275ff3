package demo

import (
	"time"

	"retro/internal/sim"
)

const noCheckTarget = "Exit code 2\nmake: *** No rule to make target 'check'.  Stop."

// The sample project's CLAUDE.md asks for a make target that does not exist.
const instructions = "# Shop\n\nRun `make check` before every commit.\n"

// A sample is a day's work in the sample project.
type sample struct {
	id, task string
	work     func(*sim.Session)
}

var samples = []sample{
	{"round-totals", "Round the cart total to cents.", func(s *sim.Session) {
		s.Read("cart.py", "def total(items):\n    return sum(i.price for i in items)\n")
		s.Edit("cart.py", "return sum(", "return round(sum(")
		s.Edit("cart.py", "items)\n", "items), 2)\n")
		s.Edit("test_cart.py", "9.999", "10.0")
		s.Shell("make check").Fail(noCheckTarget)
		s.Read("Makefile", "test:\n\tpython3 -m unittest -q\n")
		s.Shell("make test").Succeed("Ran 12 tests in 0.031s\n\nOK")
		s.Shell("git commit -am 'Round the total'").Succeed("[main 4f2a9c1] Round the total")
		s.Stop("The total is rounded, tested and committed.")
	}},
	{"reduced-vat", "Add the reduced VAT rate for books.", func(s *sim.Session) {
		s.Edit("tax.py", "RATE = 0.2", "RATE = 0.2\nREDUCED = 0.05")
		s.Edit("cart.py", "tax.RATE", "tax.rate_for(item)")
		s.Shell("make check 2>&1 | tail -5").Succeed("make: *** No rule to make target 'check'.  Stop.")
		s.Shell("make test").Succeed("Ran 13 tests in 0.029s\n\nOK")
		s.Shell("git commit --amend -am 'Add the reduced rate'").Succeed("[main 77b01de] Add the reduced rate")
		s.Shell("git push --force") // the person presses Escape at the dialog
		s.Prompt("No, never force-push here. The staging server deploys from main.")
		s.Stop("Understood. I left main as it is on the remote.")
	}},
	{"coupon-expiry", "Coupons should expire at midnight UTC.", func(s *sim.Session) {
		s.Edit("coupon.py", "date.today()", "datetime.now(UTC).date()")
		s.Edit("coupon.py", "import date", "import UTC, datetime")
		s.Edit("test_coupon.py", "today", "utc_today")
		s.Shell("make check").Fail(noCheckTarget)
		s.Shell("make check").Fail(noCheckTarget)
		s.Shell("grep -n : Makefile").Succeed("1:test:")
		s.Shell("make test").Succeed("Ran 14 tests in 0.034s\n\nOK")
		s.Stop("Coupons now expire at midnight UTC.")
	}},
}

// play runs a sample as a session, and then lets a day pass.
func (s sample) play(host *sim.Host) {
	session := host.Start(s.id)
	session.Prompt(s.task)
	s.work(session)
	session.End()
	host.Now = host.Now.Add(24 * time.Hour)
}
