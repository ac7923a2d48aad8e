package sandbox

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Server is a background process in the sandbox. It outlives the command that starts it.
type Server struct {
	// Name identifies it, and names its log.
	Name    string
	Program string
	Args    []string
	// Env is added to the environment.
	Env []string
	// Ready, if set, is awaited after the start.
	Ready func(context.Context) error
}

// serverRecord is what one command leaves for the next about a running server.
type serverRecord struct {
	Process process
	Inputs  string
}

// StartServer starts a server, unless it already runs with the same program, arguments and
// environment. It must be called inside the sandbox, and is safe to call concurrently.
func (s Sandbox) StartServer(ctx context.Context, server Server) error {
	unlock, err := s.Lock("server-" + server.Name)
	if err != nil {
		return err
	}
	defer unlock()

	program, err := exec.LookPath(server.Program)
	if err != nil {
		return err
	}
	inputs, err := digest(slices.Concat(server.Args, server.Env), program)
	if err != nil {
		return err
	}
	record := s.readServerRecord(server.Name)
	if !record.Process.alive() || record.Inputs != inputs {
		if err := record.Process.kill(ctx); err != nil {
			return err
		}
		record.Inputs = inputs
		if record.Process, err = s.spawn(server); err != nil {
			return fmt.Errorf("starting %s: %w", server.Name, err)
		}
		if err := writeJSON(s.serverRecordPath(server.Name), record); err != nil {
			return err
		}
	}
	if server.Ready == nil {
		return nil
	}
	return s.awaitServer(ctx, server.Name, server.Ready)
}

func (s Sandbox) awaitServer(ctx context.Context, name string, ready func(context.Context) error) error {
	if err := s.readServerRecord(name).Process.await(ctx, name, ready); err != nil {
		return fmt.Errorf("%w\nThe end of %s:\n%s", err, s.LogPath(name), s.LogTail(name))
	}
	return nil
}

// StopServer kills a server if it runs.
func (s Sandbox) StopServer(ctx context.Context, name string) error {
	return s.readServerRecord(name).Process.kill(ctx)
}

// LogPath returns the path of a server's log.
func (s Sandbox) LogPath(name string) string { return s.Path("log", name+".log") }

// LogTail returns the last lines of a server's log.
func (s Sandbox) LogTail(name string) string {
	text, err := os.ReadFile(s.LogPath(name))
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-25):], "\n")
}

// Lock waits until no other process or goroutine holds the lock of this name.
func (s Sandbox) Lock(name string) (unlock func(), err error) {
	file, err := os.OpenFile(s.Path("run", name+".lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() { _ = file.Close() }, nil
}

func (s Sandbox) spawn(server Server) (process, error) {
	command := exec.Command(server.Program, server.Args...)
	command.Dir = s.Dir
	command.Env = append(os.Environ(), server.Env...)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return s.startLogged(server.Name, command)
}

func (s Sandbox) startLogged(name string, command *exec.Cmd) (process, error) {
	log, err := os.OpenFile(s.LogPath(name), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return process{}, err
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return process{}, err
	}
	started := findProcess(command.Process.Pid)
	go command.Wait() //nolint:errcheck // This only reaps it. The log tells why it ended.
	return started, nil
}

func (s Sandbox) serverRecordPath(name string) string { return s.Path("run", "server-"+name+".json") }

// readServerRecord returns the zero record, whose process is not alive, for a server never started.
func (s Sandbox) readServerRecord(name string) serverRecord {
	var record serverRecord
	_ = readJSON(s.serverRecordPath(name), &record)
	return record
}

// digest identifies some words together with the contents of some files.
func digest(words []string, files ...string) (string, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", words)
	for _, path := range files {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(hash, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func writeJSON[T any](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeFile(path, string(text))
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}
