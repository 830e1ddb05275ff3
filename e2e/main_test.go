// Package e2e tests the plugin as a person meets it: installed in real Claude
// Code, with a scripted model. Run it with make test; see package rig.
package e2e

import (
	"testing"

	"retro/e2e/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
