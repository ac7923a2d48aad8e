package gitstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/transport"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// sshSession runs a git service over SSH. go-git's own client takes no context
// while it connects, so a silent server would block it for good.
type sshSession struct {
	client  *ssh.Client
	command *ssh.Session
	stdin   io.WriteCloser
	stdout  io.Reader
	stderr  bytes.Buffer
}

// dialSSH returns a session that lasts until ctx ends, which the caller must see to.
func dialSSH(ctx context.Context, endpoint transport.Endpoint, knownHostsFile string, creds credentials, service string) (session, error) {
	address := net.JoinHostPort(strings.Trim(endpoint.Host, "[]"), strconv.Itoa(cmp.Or(endpoint.Port, gitssh.DefaultPort)))
	clientConfig, err := sshConfig(cmp.Or(endpoint.User, "git"), address, knownHostsFile, creds)
	if err != nil {
		return nil, err
	}
	conn, err := (&net.Dialer{}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	clientConn, channels, requests, err := ssh.NewClientConn(conn, address, clientConfig)
	if err != nil {
		return nil, explainHandshake(address, err)
	}
	s := &sshSession{client: ssh.NewClient(clientConn, channels, requests)}
	if s.command, err = s.client.NewSession(); err != nil {
		return nil, err
	}
	s.command.Stderr = &s.stderr
	if s.stdin, err = s.command.StdinPipe(); err != nil {
		return nil, err
	}
	if s.stdout, err = s.command.StdoutPipe(); err != nil {
		return nil, err
	}
	// Like git, take ssh://host/~/repo as relative to the home directory.
	path := endpoint.Path
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	return s, s.command.Start(service + " '" + strings.ReplaceAll(path, "'", `'\''`) + "'")
}

func sshConfig(user, address, knownHostsFile string, creds credentials) (*ssh.ClientConfig, error) {
	signer, err := parseSSHKey([]byte(creds.privateKey), creds.password)
	if err != nil {
		return nil, fmt.Errorf("reading the private key: %w", err)
	}
	var files []string
	if knownHostsFile != "" {
		files = append(files, knownHostsFile)
	}
	hosts, err := gitssh.NewKnownHostsDb(files...)
	if err != nil {
		return nil, fmt.Errorf("set gitConfig.knownHostsFile to a file with the server's host key: %w", err)
	}
	return &ssh.ClientConfig{
		User:            user,
		Auth:            []ssh.AuthMethod{ssh.PublicKeys(signer)},
		HostKeyCallback: hosts.HostKeyCallback(),
		// Otherwise the server may pick a type of key that the file does not list.
		HostKeyAlgorithms: hosts.HostKeyAlgorithms(address),
	}, nil
}

func parseSSHKey(key []byte, passphrase string) (ssh.Signer, error) {
	signer, err := ssh.ParsePrivateKey(key)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked && passphrase != "" {
		return ssh.ParsePrivateKeyWithPassphrase(key, []byte(passphrase))
	}
	return signer, err
}

func explainHandshake(address string, err error) error {
	if _, ok := errors.AsType[*knownhosts.KeyError](err); ok {
		return fmt.Errorf("the host key of %s is not the one in the known hosts file: %w", address, err)
	}
	if strings.Contains(err.Error(), "unable to authenticate") { // The library has no type for it.
		return fmt.Errorf("%w: %w", transport.ErrAuthenticationRequired, err)
	}
	return err
}

func (s *sshSession) AdvertisedReferencesContext(context.Context) (*packp.AdvRefs, error) {
	advertised := packp.NewAdvRefs()
	switch err := advertised.Decode(s.stdout); {
	case errors.Is(err, packp.ErrEmptyInput):
		// The service did not start: hosts say on stderr that the repository is missing or closed to this key.
		_ = s.command.Wait()
		return nil, fmt.Errorf("%w: %s", transport.ErrAuthorizationFailed, &s.stderr)
	case err != nil && !errors.Is(err, packp.ErrEmptyAdvRefs):
		return nil, err
	}
	transport.FilterUnsupportedCapabilities(advertised.Capabilities)
	return advertised, nil
}

func (s *sshSession) UploadPack(_ context.Context, request *packp.UploadPackRequest) (*packp.UploadPackResponse, error) {
	err := errors.Join(
		request.UploadRequest.Encode(s.stdin),
		request.UploadHaves.Encode(s.stdin, false),
		pktline.NewEncoder(s.stdin).EncodeString("done\n"),
	)
	if err != nil {
		return nil, err
	}
	_ = s.stdin.Close() // Fails only if the server has finished already.
	response := packp.NewUploadPackResponse(request)
	return response, response.Decode(io.NopCloser(s.stdout))
}

func (s *sshSession) ReceivePack(_ context.Context, request *packp.ReferenceUpdateRequest) (*packp.ReportStatus, error) {
	// A server that stops reading may still say why, so its report goes before our own error.
	sendErr := request.Encode(s.stdin)
	_ = s.stdin.Close() // Fails only if the server has finished already.
	report, err := readReport(request, s.stdout)
	if report == nil {
		err = errors.Join(sendErr, err)
	}
	return report, err
}

func (s *sshSession) Close() error {
	// A flush packet tells a service that is still waiting that we want nothing.
	_, _ = s.stdin.Write(pktline.FlushPkt)
	return s.client.Close()
}
