// Package cli is retro-mcp's command line. No command approves anything: that
// takes a person at the host's dialog.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"retro/internal/host"
	"retro/internal/screen"
	"retro/internal/version"
	"retro/internal/workspace"
)

// Exit statuses.
const (
	done       = 0
	failed     = 1
	wrongUsage = 2
)

// An App is the program with its surroundings.
type App struct {
	Host           host.Host   // the one that it serves, unless --host names another
	Hosts          []host.Host // all that it knows; see [workspace.Opener]
	Program        string      // the path of this program
	Env            host.Env
	Now            func() time.Time
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A command declares its flags and returns what runs once they are parsed.
type command struct {
	usage, summary string // usage is its name, and its argument if it takes one: in brackets if optional, with ... if it repeats
	setup          func(*pflag.FlagSet) (run func(context.Context) error)
}

func (c command) name() string {
	name, _, _ := strings.Cut(c.usage, " ")
	return name
}

func (a App) commands() []command {
	return []command{
		{"scan", "Rank the failures, asks and waste that keep coming back", a.scan},
		{"search WORDS...", "Find past prompts, replies, commands, errors and lessons", a.search},
		{"import", "Turn your agents' past sessions into retro's logs", a.importHistory},
		{"include DIR", "Count another folder's sessions with this project's", a.include},
		{"forget [SESSION]", "Erase all that retro keeps of a session or a project, for good", a.forget},
		{"lessons [show ID | off ID]", "List lessons and their rules; show one, or switch it off", a.lessons},
		{"report", "Write one HTML page of findings, lessons, sessions and memory", a.report},
		{"doctor", "Check that retro is installed and recording", a.doctor},
		{"demo", "Show the whole loop on sample sessions, in a scratch folder", a.demo},
		{"install", "Add retro to each coding agent on this machine, or update it", a.install},
		{"uninstall", "Take retro out of them, and keep its data", a.uninstall},
	}
}

// A usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// Run runs the command line and returns the exit status.
func (a App) Run(ctx context.Context, args []string) int {
	err := a.dispatch(ctx, args)
	if err == nil {
		return done
	}
	fmt.Fprintln(a.Stderr, "retro-mcp:", screen.Harmless(err.Error()))
	if errors.As(err, new(usageError)) {
		fmt.Fprintln(a.Stderr, "Run 'retro-mcp --help' for usage.")
		return wrongUsage
	}
	return failed
}

func (a App) dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return a.serve(ctx)
	}
	switch args[0] {
	case "--help", "-h", "help":
		_, err := io.WriteString(a.Stdout, a.usage())
		return err
	case "--host":
		if len(args) != 2 {
			return usageError("--host takes a host's name, and then serves MCP to it")
		}
		var err error
		if a.Host, err = a.hostNamed(args[1]); err != nil {
			return err
		}
		return a.serve(ctx)
	case "--version":
		_, err := fmt.Fprintln(a.Stdout, "retro-mcp", version.Version)
		return err
	}
	a.Env = a.Host.TerminalEnv()
	commands := a.commands()
	i := slices.IndexFunc(commands, func(c command) bool { return c.name() == args[0] })
	if i < 0 {
		return usageError(fmt.Sprintf("unknown command %q", args[0]))
	}
	c := commands[i]
	flags := pflag.NewFlagSet(c.name(), pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	run := c.setup(flags)
	_, operand, _ := strings.Cut(c.usage, " ")
	help := flags.BoolP("help", "h", false, "show this help")
	switch err := flags.Parse(args[1:]); {
	case err != nil:
		return usageError(c.name() + ": " + err.Error())
	case *help:
		_, err := fmt.Fprintf(a.Stdout, "%s.\n\nUsage: retro-mcp %s [flags]\n\n%s", c.summary, c.usage, flagUsages(flags))
		return err
	case strings.Contains(operand, " "), strings.HasSuffix(operand, "..."): // it has several forms or repeats, and checks that itself
	case operand != "" && flags.NArg() > 1, operand != "" && flags.NArg() == 0 && !strings.HasPrefix(operand, "["):
		return usageError(c.name() + " takes one argument, " + strings.Trim(operand, "[]"))
	case operand == "" && flags.NArg() > 0:
		return usageError(fmt.Sprintf("%s takes no arguments, but got %q", c.name(), flags.Arg(0)))
	}
	return run(ctx)
}

func (a App) hostNamed(id string) (host.Host, error) {
	var ids []string
	for _, h := range a.Hosts {
		if h.HostID() == id {
			return h, nil
		}
		ids = append(ids, h.HostID())
	}
	return nil, usageError(fmt.Sprintf("--host is %q, but must be one of %s", id, strings.Join(ids, ", ")))
}

// A plainSwitch hides from pflag that a value is a switch, for which it would print "[=true|false]".
type plainSwitch struct{ pflag.Value }

// flagUsages lists the flags, with no value shown for a switch.
func flagUsages(flags *pflag.FlagSet) string {
	shown := pflag.NewFlagSet("", pflag.ContinueOnError)
	shown.SortFlags = false
	flags.VisitAll(func(f *pflag.Flag) {
		flag := *f
		if flag.Value.Type() == "bool" {
			flag.Value = plainSwitch{flag.Value}
		}
		shown.AddFlag(&flag)
	})
	return shown.FlagUsagesWrapped(80)
}

func (a App) usage() string {
	var text strings.Builder
	text.WriteString("Retro finds the mistakes that coding agents repeat, and helps you end them.\n\n")
	text.WriteString("Usage: retro-mcp <command> [flags]\n\n")
	for _, c := range a.commands() {
		fmt.Fprintf(&text, "  %-11s%s\n", c.name(), c.summary)
	}
	text.WriteString("\n'retro-mcp <command> --help' lists a command's flags; --version gives the\n")
	text.WriteString("version. With no command it is the MCP server that an agent starts.\n")
	return text.String()
}

// opener is for the project around dir, by default the one that the host or the person is in.
func (a App) opener(dir string) (workspace.Opener, error) {
	dir, err := filepath.Abs(cmp.Or(dir, a.Host.StartDir()))
	if err != nil {
		return workspace.Opener{}, fmt.Errorf("finding the working folder: %w", err)
	}
	return workspace.Opener{Host: a.Host, Hosts: a.Hosts, Env: a.Env, Dir: dir, Now: a.Now}, nil
}

func (a App) workspace(dir string) (workspace.Workspace, error) {
	opener, err := a.opener(dir)
	if err != nil {
		return workspace.Workspace{}, err
	}
	return opener.Open()
}
