package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
)

// process identifies a process for good. A PID alone may be another's by the time we signal it.
type process struct {
	PID int
	// Birth is the boot and the clock tick at which it started.
	Birth string
}

// findProcess returns the zero process if nothing runs under this PID.
func findProcess(pid int) process {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return process{}
	}
	// The fields after the command's name, which may hold spaces. See proc_pid_stat(5).
	const state, threads, startTime = 0, 17, 19
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	// The first thread can turn zombie while the others are still exiting.
	if fields[state] == "Z" && fields[threads] == "1" {
		return process{}
	}
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return process{PID: pid, Birth: strings.TrimSpace(string(boot)) + "/" + fields[startTime]}
}

func (p process) alive() bool { return p.PID > 0 && findProcess(p.PID) == p }

// kill ends the process and waits until it is gone.
func (p process) kill(ctx context.Context) error {
	if !p.alive() {
		return nil
	}
	if err := syscall.Kill(p.PID, syscall.SIGKILL); err != nil && !errors.Is(err, syscall.ESRCH) {
		return fmt.Errorf("killing process %d: %w", p.PID, err)
	}
	return Await(ctx, fmt.Sprintf("process %d to end", p.PID), func(context.Context) error {
		if p.alive() {
			return errors.New("it still runs")
		}
		return nil
	})
}

// await is Await, but gives up as soon as the process ends.
func (p process) await(ctx context.Context, name string, ready func(context.Context) error) error {
	err := Await(ctx, name, func(ctx context.Context) error {
		if !p.alive() {
			return nil
		}
		return ready(ctx)
	})
	if err == nil && !p.alive() {
		return fmt.Errorf("%s has exited", name)
	}
	return err
}
