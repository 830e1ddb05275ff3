// Package scenarios tests retro as a person meets it. Each file under testdata
// is a script that plays sessions against the real hook, tools and command line,
// in one process and with no model:
//
//	learn
//	session monday
//	shell 'make check' fails $NO_TARGET
//	told 'Run make test.'
//	tool list_lessons '{"status":"accepted"}'
//	field lessons.0.outcome.verdict caught
//
// To run one, and to rewrite the files that cmp compares with:
//
//	go test ./scenarios -run Scenarios/verdicts/held -v
//	go test ./scenarios -update
//
// The syntax is that of [github.com/rogpeppe/go-internal/testscript], whose own
// commands (cmp, stdout, stderr, grep, exists, cp, mv, rm, env) work too. Words
// are quoted with single quotes, variables expand outside quotes, and # starts
// a comment. [!] marks a command that "!" turns into its opposite. A last
// argument of the form <FILE stands for that file's text.
//
// # The machine
//
// Each script has a machine of its own, whose clock starts on 2 March 2026 at
// 09:00 UTC and moves a second with each call.
//
//	$HOME        a scratch home; the script's files under home/ are copied to it
//	$PROJECT     where sessions start, at first $HOME/shop
//	$DATA        the data folder that the host gives to the plugin
//	$NO_TARGET   what make prints when it has no target "check"
//
// In a file that is copied or read with <FILE, $HOME, $PROJECT and $DATA are
// replaced. In output the home is shown as /home/example-person, so that it can
// be compared whole; the checks below accept either spelling. A script fails
// if it leaves anything in plugin.log.
//
//	later DURATION          move the clock on, such as 90s or 2d
//	project DIR             make DIR, and start later sessions and commands there
//	setenv KEY=VALUE...     set the host's variables; an empty value unsets one
//	let NAME TEXT           set a variable of the script, with Go's escapes such as \n
//	write FILE LINE...      write a file, making its folder
//	append FILE LINE...     add lines to a file
//	replace FILE OLD NEW    change the first OLD, which must be there
//	program FILE LINE       write a program that prints LINE
//	install                 install the plugin in $PLUGIN, with programs that only print a version
//	files DIR               print every file under DIR, with its name
//	faults                  print plugin.log and empty it
//
// # Sessions
//
//	session ID              start or resume a session
//	switch ID               go back to a session that is still running
//	transcript ID...        begin sessions that no hook sees: prompt, reply and shell
//	                        write to the host's transcript of each. $TRANSCRIPT is the
//	                        last one's file, and $CALL_ID the id of its latest call
//	sessions N COMMAND...   start N new sessions, and run the command in each
//	prompt TEXT             the person types
//	reply TEXT              the agent ends its turn
//	shell COMMAND prints OUTPUT
//	shell COMMAND fails [STATUS] OUTPUT
//	shell COMMAND denied    the hook must deny the call; in the other two forms it must not
//	edit FILE               the agent edits a file of the project; no real file changes
//	compact                 the conversation is compacted
//	end                     the session ends
//	hook PAYLOAD            pipe a payload to the hook as it is, and print the answer
//	[!] tool NAME [JSON]    call one of retro's tools, with a person who says yes, and
//	                        print the result; with "!" it must fail, and prints to stderr
//	[!] retro-mcp ARG...    run the command line; with "!" it must fail
//
// Two shorthands set up the lesson that most scripts are about:
//
//	stumble ID...           sessions in which make check fails and make test works
//	learn [GUARD]           two stumbles, "first" and "second", then a session "retro"
//	                        that accepts the lesson make-check, advising "Run make test."
//
// # Checks
//
//	[!] told [TEXT]         the hook's latest words to the agent contain TEXT;
//	                        "! told" alone means that it said nothing
//	[!] dialog [TEXT]       the same, of the dialog that the latest tool opened
//	[!] says TEXT           stdout contains TEXT, however it is wrapped
//	[!] field PATH VALUE    stdout is JSON with VALUE at a gjson PATH; a list or an
//	                        object is written as compact JSON
//	fields PATH KEY=VALUE...  several fields of the object at PATH
//	status N                the latest retro-mcp exited with N
//	fits                    stdout is printable, and at most 80 columns wide
//
// To add a command, write a method of world, list it in commands, and describe
// it here. A new folder under testdata needs no code.
package scenarios
