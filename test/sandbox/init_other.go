//go:build !linux

package sandbox

import (
	"context"
	"errors"
	"syscall"
)

// Check refuses to go this far on other systems.
func privateNamespaces() *syscall.SysProcAttr { return nil }

// Init needs Linux.
func (Sandbox) Init(context.Context) error { return errors.ErrUnsupported }
