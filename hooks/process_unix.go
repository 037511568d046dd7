//go:build unix

package hooks

import (
	"errors"
	"os/exec"
	"syscall"
)

func startDetached(cmd *exec.Cmd) error {
	// A group of its own is out of reach of Ctrl-C. A session would be too, but Linux
	// shares the processor out between sessions first, whatever their priority.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	const lowest = 19
	// By group, as on Linux a process id would reach only one thread.
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, lowest)
	go func() { _ = cmd.Wait() }()
	return nil
}

func isAlive(process int) bool { return !errors.Is(syscall.Kill(process, 0), syscall.ESRCH) }
