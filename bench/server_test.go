package bench

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// A connection is a running MCP server.
type connection struct {
	b     *testing.B
	in    io.Writer
	out   *bufio.Reader
	pid   int
	close func()
}

func connect(b *testing.B, h *sim.Host, program string) connection {
	b.Helper()
	cmd := command(h, program)
	in, err := cmd.StdinPipe()
	simtest.Must(b, err)
	out, err := cmd.StdoutPipe()
	simtest.Must(b, err)
	simtest.Must(b, cmd.Start())
	c := connection{b, in, bufio.NewReader(out), cmd.Process.Pid, func() {
		simtest.Must(b, in.Close())
		simtest.Must(b, cmd.Wait())
	}}
	c.ask("initialize", `{"protocolVersion":"2025-11-25"}`, "serverInfo")
	return c
}

func (c connection) ask(method, params, want string) {
	c.b.Helper()
	_, err := fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	simtest.Must(c.b, err)
	if answer, err := c.out.ReadString('\n'); err != nil || !strings.Contains(answer, want) {
		c.b.Fatalf("%s: %.500s %v", method, answer, err)
	}
}

// BenchmarkServer measures the server on a store of 10,000 waiting sessions: its
// start against a bare server's, and calls to it against an empty Go program.
func BenchmarkServer(b *testing.B) {
	h, server := crowded(b, 10_000), binary(b, "retro/cmd/retro-mcp")
	simtest.Git(b, h, "init")
	simtest.Git(b, h, "commit", "--allow-empty", "-m", "Start")
	start := func(program string) run {
		return func() time.Duration {
			began := time.Now()
			c := connect(b, h, program)
			defer c.close()
			c.ask("tools/list", `{}`, "inputSchema")
			return time.Since(began)
		}
	}
	b.Run("start", func(b *testing.B) { compare(b, "×bare", start(server), start(binary(b, "./testdata/bare"))) })
	for _, call := range []struct{ tool, args, want string }{
		{"list_unprocessed_sessions", `{}`, `"total":10000`},
		{"list_lessons", `{}`, `"lessons":[]`},
		{"get_batch_snapshot", `{"session_id":"model"}`, `"summarised":9988`},
	} {
		b.Run(call.tool, func(b *testing.B) {
			c := connect(b, h, server)
			defer c.close()
			subject := func() time.Duration {
				began := time.Now()
				c.ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, call.tool, call.args), call.want)
				return time.Since(began)
			}
			subject() // warms the caches
			compare(b, "×empty", subject, process(b, h, "", binary(b, "./testdata/empty")))
		})
	}
}
