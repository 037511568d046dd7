//go:build !unix

package faketracker

import (
	"os"
	"syscall"
)

func unprivileged() (string, *syscall.SysProcAttr, error) { return os.Getenv("USERNAME"), nil, nil }

func handOver(*syscall.SysProcAttr, ...string) error { return nil }
