// Package gitstore keeps files on a branch of a git repository.
//
// It has no checkout and no history. It holds the tree of the last commit that
// the remote is known to have, builds each commit on that, and sends only the
// new objects. So a change costs the same however old the repository is, and
// nothing local can disagree with the remote.
package gitstore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-logr/logr"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/message"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// remote is a repository, however it is reached.
type remote interface {
	// refs returns the commit of each reference, with tags peeled.
	refs(ctx context.Context) (map[string]plumbing.Hash, error)
	fetch(ctx context.Context, request fetchRequest) (objects, error)
	// push moves the branch from one commit to its child, or returns persist.ErrConflict.
	push(ctx context.Context, branch plumbing.ReferenceName, from, to plumbing.Hash, added []newObject) error
}

type fetchRequest struct {
	want plumbing.Hash
	// have, if set, asks for what is new since that commit.
	have plumbing.Hash
	// history asks for the ancestors of want too.
	history bool
}

// objects is the result of a fetch.
type objects interface {
	get(hash plumbing.Hash) (plumbing.EncodedObject, error)
	close()
}

// Store implements [persist.Persister].
type Store struct {
	cfg     *config.Git
	branch  plumbing.ReferenceName
	filter  persist.Filter
	remote  remote
	message *message.Template

	head plumbing.Hash // Zero while the branch does not exist.
	root *tree
}

// New returns a store without contacting the remote. Downloads pass through
// spoolDir, or through memory if that is empty.
func New(cfg *config.Git, spoolDir string, filter persist.Filter) (*Store, error) {
	endpoint, err := transport.NewEndpoint(cfg.URL)
	if err != nil {
		return nil, errors.New("the git URL is malformed") // The cause would quote it, token and all.
	}
	s := &Store{cfg: cfg, branch: plumbing.NewBranchReferenceName(cfg.Branch), filter: filter, root: &tree{}}
	if s.message, err = message.Parse(cfg.Commit.MessageTemplate); err != nil {
		return nil, err
	}
	if endpoint.Protocol == "file" {
		s.remote = localRemote{path: endpoint.Path}
	} else {
		s.remote = newServer(cfg, endpoint, spoolDir)
	}
	return s, nil
}

// Load implements [persist.Persister].
func (s *Store) Load(ctx context.Context) (persist.Files, error) {
	refs, err := s.remote.refs(ctx)
	if err != nil {
		return nil, err
	}
	head, root := refs[s.branch.String()], s.root
	switch {
	case head == s.head:
	case head.IsZero():
		root = &tree{}
	default:
		root, err = s.read(ctx, fetchRequest{want: head, have: s.head})
		if err != nil && !s.head.IsZero() {
			// The server may assume that we have the ancestors of our commit too.
			root, err = s.read(ctx, fetchRequest{want: head})
		}
		if err != nil {
			return nil, err
		}
	}
	s.head, s.root = head, root
	return root.files(), nil
}

func (s *Store) read(ctx context.Context, request fetchRequest) (*tree, error) {
	fetched, err := s.remote.fetch(ctx, request)
	if err != nil {
		return nil, err
	}
	defer fetched.close()
	commit, err := readCommit(fetched, request.want)
	if err != nil {
		return nil, err
	}
	return readTree(fetched, s.filter, ".", commit.TreeHash, s.root)
}

func readCommit(from objects, hash plumbing.Hash) (*object.Commit, error) {
	encoded, err := from.get(hash)
	if err != nil {
		return nil, fmt.Errorf("reading commit %s: %w", hash, err)
	}
	commit := &object.Commit{}
	return commit, commit.Decode(encoded)
}

// Persist implements [persist.Persister]. It makes one commit, unless the tree stays the same.
func (s *Store) Persist(ctx context.Context, changes []persist.Change) error {
	b := builder{refused: persist.PartialError{}, added: make([]newObject, 0, len(changes)+8)}
	all := make([]*persist.Change, len(changes))
	for i := range changes {
		all[i] = &changes[i]
	}
	root := b.apply(s.root, "", all)
	if root != s.root {
		commit, err := s.newCommit(root.hash, b.applied)
		if err != nil {
			return err
		}
		if err := s.remote.push(ctx, s.branch, s.head, commit.hash, append(b.added, commit)); err != nil {
			return err
		}
		s.head, s.root = commit.hash, root
		logr.FromContextOrDiscard(ctx).V(1).Info("Pushed", "commit", commit.hash.String())
	}
	if len(b.refused) > 0 {
		return b.refused
	}
	return nil
}

func (s *Store) newCommit(root plumbing.Hash, changes []*persist.Change) (newObject, error) {
	author := object.Signature{Name: s.cfg.Commit.AuthorName, Email: s.cfg.Commit.AuthorEmail, When: time.Now().UTC()}
	commit := object.Commit{Author: author, Committer: author, TreeHash: root, Message: s.message.Render(changes)}
	if !s.head.IsZero() {
		commit.ParentHashes = []plumbing.Hash{s.head}
	}
	data, err := encodeCommit(&commit)
	if err == nil && s.cfg.Commit.Signing != nil {
		if commit.PGPSignature, err = sign(s.cfg.Commit.Signing, data); err != nil {
			return newObject{}, fmt.Errorf("signing the commit: %w", err)
		}
		data, err = encodeCommit(&commit)
	}
	return makeObject(plumbing.CommitObject, string(data)), err
}

func encodeCommit(commit *object.Commit) ([]byte, error) {
	encoded := &plumbing.MemoryObject{}
	if err := commit.Encode(encoded); err != nil {
		return nil, err
	}
	return readAll(encoded)
}
