// Command retro-mcp is retro's MCP server on standard input and output, and
// with a command its terminal interface. See retro-mcp --help.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"retro/internal/cli"
	"retro/internal/host"
	"retro/internal/host/claude/plugin"
	codex "retro/internal/host/codex/plugin"
	"retro/internal/host/hosts"
	opencode "retro/internal/host/opencode/plugin"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	all := []host.Host{
		plugin.New(os.Getenv),
		codex.New(os.Getenv, hosts.NewFolders(os.Getenv)),
		opencode.New(os.Getenv, hosts.NewFolders(os.Getenv)),
	}
	app := cli.App{Host: all[0], Hosts: all, Env: os.Getenv, Now: time.Now, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	app.Program, _ = os.Executable() // only install needs it, and says if it is missing
	status := app.Run(ctx, os.Args[1:])
	stop()
	os.Exit(status)
}
