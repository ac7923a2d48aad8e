// Package gittest serves git repositories over HTTP with the real git
// http-backend, for tests, benchmarks and the demo. It needs git on PATH.
package gittest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"strings"
)

// environment keeps the machine's own git configuration out.
var environment = []string{
	"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.test",
	"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.test",
}

// Handler serves the bare repositories in root to anyone.
func Handler(root string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		git, err := exec.LookPath("git")
		if err == nil && len(r.TransferEncoding) > 0 { // CGI needs to know the length.
			var body []byte
			body, err = io.ReadAll(r.Body)
			r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		env := append([]string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=test"}, environment...)
		(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: env}).ServeHTTP(w, r)
	})
}

// Init makes a bare repository with the default branch master, unless it exists.
func Init(dir string) error {
	_, err := Git("", "init", "--quiet", "--bare", "--initial-branch=master", dir)
	return err
}

// Command prepares git to run in dir.
func Command(dir string, args ...string) *exec.Cmd {
	command := exec.Command("git", args...)
	command.Dir, command.Env = dir, append(os.Environ(), environment...)
	return command
}

// Git runs git in dir, and returns its output without the last line break.
func Git(dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := Command(dir, args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}
