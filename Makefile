.PHONY: help build install uninstall dist scan demo test lint bench stress need-go

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

build: ## Build retro-hook and retro-mcp into build/
	@scripts/build.sh build

install: need-go ## Build the plugin and add it to each host (ONLY=codex picks one; CLAUDE=/path/to/claude)
	@echo "Building retro. The first build takes about a minute."
	@rm -rf build/plugin && mkdir -p build && scripts/stage.sh build/plugin
	@build/plugin/bin/retro-mcp install --host='$(ONLY)'

uninstall: ## Remove the plugin from each host, keeping its data (ONLY=codex picks one)
	@program="$$HOME/.local/lib/retro/plugin/bin/retro-mcp"; \
	[ -x "$$program" ] || { scripts/build.sh build && program=build/retro-mcp; } && \
	"$$program" uninstall --host='$(ONLY)'

dist: need-go ## Build the release zips into dist/ (TARGETS=linux/amd64 picks which)
	@GOOS= GOARCH= go run ./scripts/dist $(TARGETS)

scan: build ## Rank what keeps coming back in your own history
	@build/retro-mcp scan --all

demo: build ## Run the retro loop on sample sessions; needs no host
	@build/retro-mcp demo

test: ## Run all tests; the end-to-end ones fetch the hosts with npm
	@scripts/test.sh $(TESTFLAGS)

lint: ## Run go vet and golangci-lint, cross-compile, and check what the hook links
	@scripts/lint.sh

bench: need-go ## Measure what the hooks cost
	go test -timeout 60m -run '^$$' -bench . -benchtime 3s ./bench/

stress: need-go ## Run the fault tests at full length, then the fuzzers
	go test -count=1 -timeout 60m ./stress -long
	scripts/fuzz.sh

need-go:
	@. scripts/lib.sh && need_go
