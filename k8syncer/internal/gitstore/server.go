package gitstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

func init() {
	// Azure DevOps refuses clients without multi_ack. go-git hides it because it
	// cannot negotiate in rounds, but our fetches are a single round.
	transport.UnsupportedCapabilities = []capability.Capability{capability.ThinPack}
}

// server is a remote that speaks git's smart protocol over HTTP or SSH.
type server struct {
	cfg      *config.Git
	endpoint transport.Endpoint
	auths    []*config.Auth
	spoolDir string
	https    httpClient
}

func newServer(cfg *config.Git, endpoint *transport.Endpoint, spoolDir string) *server {
	s := &server{cfg: cfg, endpoint: *endpoint, spoolDir: spoolDir, auths: []*config.Auth{cfg.Auth}}
	if endpoint.Protocol != "ssh" && endpoint.User != "" {
		// Out of the URL, credentials cannot turn up in an error.
		if cfg.Auth == nil {
			s.auths[0] = &config.Auth{Username: endpoint.User, Password: endpoint.Password}
		}
		s.endpoint.User, s.endpoint.Password = "", ""
	}
	if cfg.SecondaryAuth != nil {
		s.auths = append(s.auths, cfg.SecondaryAuth)
	}
	return s
}

// session is one exchange with git-upload-pack or git-receive-pack.
type session interface {
	AdvertisedReferencesContext(ctx context.Context) (*packp.AdvRefs, error)
	io.Closer
}

type uploader interface {
	UploadPack(ctx context.Context, request *packp.UploadPackRequest) (*packp.UploadPackResponse, error)
}

type receiver interface {
	ReceivePack(ctx context.Context, request *packp.ReferenceUpdateRequest) (*packp.ReportStatus, error)
}

type exchange func(ctx context.Context, s session, advertised *packp.AdvRefs) error

// call runs an exchange, a second time with the secondary credentials if the first are refused.
func (s *server) call(ctx context.Context, service string, do exchange) error {
	var err error
	for _, auth := range s.auths {
		var creds credentials
		if creds, err = readCredentials(auth); err != nil {
			continue
		}
		err = creds.scrub(s.callAs(ctx, creds, service, do))
		if !errors.Is(err, transport.ErrAuthenticationRequired) && !errors.Is(err, transport.ErrAuthorizationFailed) &&
			!errors.Is(err, transport.ErrRepositoryNotFound) { // Which is how hosts refuse a private repository.
			break
		}
	}
	return err
}

func (s *server) callAs(ctx context.Context, creds credentials, service string, do exchange) (err error) {
	ctx, cancel := context.WithTimeout(ctx, s.cfg.Timeout)
	defer cancel()
	defer func() {
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fmt.Errorf("the remote did not finish within %s (gitConfig.timeout)", s.cfg.Timeout)
		}
	}()

	var opened session
	if s.endpoint.Protocol == "ssh" {
		opened, err = dialSSH(ctx, s.endpoint, s.cfg.KnownHostsFile, creds, service)
	} else {
		opened, err = s.https.open(s.endpoint, s.cfg.CAFile, creds, service)
	}
	if err != nil {
		return err
	}
	defer opened.Close()
	advertised, err := opened.AdvertisedReferencesContext(ctx)
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		advertised, err = packp.NewAdvRefs(), nil
	}
	if err != nil {
		return err
	}
	return do(ctx, opened, advertised)
}

func (s *server) refs(ctx context.Context) (map[string]plumbing.Hash, error) {
	refs := map[string]plumbing.Hash{}
	err := s.call(ctx, transport.UploadPackServiceName, func(_ context.Context, _ session, advertised *packp.AdvRefs) error {
		maps.Copy(refs, advertised.References)
		maps.Copy(refs, advertised.Peeled)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing branches: %w", err)
	}
	return refs, nil
}

func (s *server) fetch(ctx context.Context, wanted fetchRequest) (objects, error) {
	var fetched objects
	err := s.call(ctx, transport.UploadPackServiceName, func(ctx context.Context, opened session, advertised *packp.AdvRefs) error {
		request, err := uploadRequest(wanted, advertised)
		if err != nil {
			return err
		}
		response, err := opened.(uploader).UploadPack(ctx, request)
		if err != nil {
			return err
		}
		defer response.Close()
		fetched, err = readPack(demultiplex(request.Capabilities, response, nil), s.spoolDir)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("fetching: %w", err)
	}
	return fetched, nil
}

func uploadRequest(wanted fetchRequest, advertised *packp.AdvRefs) (*packp.UploadPackRequest, error) {
	request := packp.NewUploadPackRequestFromCapabilities(advertised.Capabilities)
	request.Wants = []plumbing.Hash{wanted.want}
	for name, commit := range advertised.Peeled {
		if commit == wanted.want { // Servers offer the tag, and not the commit behind it.
			request.Wants[0] = advertised.References[name]
		}
	}
	switch {
	case !wanted.have.IsZero():
		request.Haves = []plumbing.Hash{wanted.have}
	case !wanted.history && advertised.Capabilities.Supports(capability.Shallow):
		request.Depth = packp.DepthCommits(1)
		return request, request.Capabilities.Set(capability.Shallow)
	}
	return request, nil
}

// demultiplex separates the data from the server's messages, if they were asked for.
func demultiplex(requested *capability.List, r io.Reader, messages sideband.Progress) io.Reader {
	kind := sideband.Sideband64k
	if !requested.Supports(capability.Sideband64k) {
		if !requested.Supports(capability.Sideband) {
			return r
		}
		kind = sideband.Sideband
	}
	demuxer := sideband.NewDemuxer(kind, r)
	demuxer.Progress = messages
	return demuxer
}

// readReport returns an error unless the server says that it has moved the branch, and the report if it sent one.
func readReport(request *packp.ReferenceUpdateRequest, r io.Reader) (*packp.ReportStatus, error) {
	const unconfirmed = "the remote did not confirm the update"
	report := packp.NewReportStatus()
	if err := report.Decode(demultiplex(request.Capabilities, r, request.Progress)); err != nil {
		return nil, fmt.Errorf("%s: %w", unconfirmed, err)
	}
	if err := report.Error(); err != nil || len(report.CommandStatuses) > 0 {
		return report, err
	}
	return nil, errors.New(unconfirmed)
}

func (s *server) push(ctx context.Context, branch plumbing.ReferenceName, from, to plumbing.Hash, added []newObject) error {
	refused := false
	err := s.call(ctx, transport.ReceivePackServiceName, func(ctx context.Context, opened session, advertised *packp.AdvRefs) error {
		if advertised.References[branch.String()] != from {
			return persist.ErrConflict
		}
		// The server compares from with the branch again, under its lock, so this can never force.
		request := packp.NewReferenceUpdateRequestFromCapabilities(advertised.Capabilities)
		request.Commands = []*packp.Command{{Name: branch, Old: from, New: to}}
		var messages bytes.Buffer
		if advertised.Capabilities.Supports(capability.Sideband64k) {
			request.Progress = &messages
			if err := request.Capabilities.Set(capability.Sideband64k); err != nil {
				return err
			}
		}
		pack, packWriter := io.Pipe()
		defer pack.Close()
		go func() {
			packWriter.CloseWithError(writePack(packWriter, added, !advertised.Capabilities.Supports("no-thin")))
		}()
		request.Packfile = pack

		report, err := opened.(receiver).ReceivePack(ctx, request)
		refused = report != nil && err != nil
		if err != nil && messages.Len() > 0 {
			return fmt.Errorf("%w; the remote says: %s", err, strings.TrimSpace(messages.String()))
		}
		return err
	})
	if refused { // Servers have no common wording for a race lost at the last moment.
		if refs, listErr := s.refs(ctx); listErr == nil && refs[branch.String()] != from {
			err = persist.ErrConflict
		}
	}
	if err != nil {
		return fmt.Errorf("pushing to %s: %w", branch.Short(), err)
	}
	return nil
}
