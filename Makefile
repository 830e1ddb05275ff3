.PHONY: help build install uninstall scan demo test lint bench need-go

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

build: ## Build retro-hook and retro-mcp into build/
	@scripts/build.sh build

install: ## Build the plugin and add it to Claude Code (CLAUDE=/path/to/claude picks which)
	@scripts/install.sh install

uninstall: ## Remove the plugin from Claude Code, keeping its data
	@scripts/install.sh uninstall

scan: build ## Rank the failures that recur in all your Claude Code history
	@build/retro-mcp scan --all

demo: build ## Run the retro loop on sample sessions, without Claude Code
	@build/retro-mcp demo

test: ## Run all tests; the end-to-end ones fetch Claude Code with npm
	@scripts/test.sh $(TESTFLAGS)

lint: ## Run go vet and golangci-lint, and check what the hook links
	@scripts/lint.sh

bench: need-go ## Measure what the hooks cost
	go test -run '^$$' -bench . ./bench/

need-go:
	@. scripts/lib.sh && need_go
