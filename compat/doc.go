// Package compat holds today's programs to what each release promised and stored.
//
// The tests are black box: they build retro-hook and retro-mcp, run them as a
// host would, and import nothing else of retro's. Each folder in testdata was
// recorded from one release's own binaries, and is never edited or recorded
// again. If a test here fails, people who upgrade would lose something, so it
// is the product that needs the fix.
//
//	format1/          release 0.1.0, commit 54b771c
//	  tools.json      its answer to tools/list
//	  commands.json   each command with each flag, the exit status, and the fields of --json
//	  settings.json   each setting with its variable and default
//	  world/          a home folder and a project, as it left them
//	  answers.json    what its tools say about that world
//	  failures/       failing calls, each with its signature and an accepted lesson that holds it
//	  recorded.txt    when all this was recorded
//
// Fixtures have placeholders such as {ROOT} for whatever depends on where they
// are. Loading fills those in, and moves every date by whole days so that the
// world is less than a day old, whenever the tests run.
//
// To pin another release, build it and name a new folder:
//
//	go test ./compat -run TestRecord -record DIR-OF-ITS-BINARIES -into format2
package compat
