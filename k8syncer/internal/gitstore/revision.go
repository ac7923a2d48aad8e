package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/quintet-operators/quintet/k8syncer/persist"
)

var commitPattern = regexp.MustCompile(`^[0-9a-f]{4,40}$`)

// LoadRevision returns the files of a branch, a tag, or a commit of the store's
// branch, whose hash may be abbreviated. The empty revision is the branch's tip.
func (s *Store) LoadRevision(ctx context.Context, revision string) (persist.Files, error) {
	refs, err := s.remote.refs(ctx)
	if err != nil {
		return nil, err
	}
	revision = cmp.Or(revision, s.cfg.Branch)
	if named := cmp.Or(refs["refs/heads/"+revision], refs["refs/tags/"+revision]); !named.IsZero() {
		root, err := s.read(ctx, fetchRequest{want: named})
		if err != nil {
			return nil, err
		}
		return root.files(), nil
	}
	head := refs[s.branch.String()]
	switch {
	case !commitPattern.MatchString(revision):
		return nil, fmt.Errorf("the repository has no branch or tag %q", revision)
	case head.IsZero():
		return nil, fmt.Errorf("the repository has no branch %q", s.cfg.Branch)
	}

	// Few servers hand out a commit that no reference points at, so look for it in the history.
	fetched, err := s.remote.fetch(ctx, fetchRequest{want: head, history: true})
	if err != nil {
		return nil, err
	}
	defer fetched.close()
	commit, err := findCommit(fetched, head, revision)
	if err != nil {
		return nil, fmt.Errorf("searching branch %s: %w", s.cfg.Branch, err)
	}
	root, err := readTree(fetched, s.filter, ".", commit.TreeHash, nil)
	if err != nil {
		return nil, err
	}
	return root.files(), nil
}

func findCommit(from objects, head plumbing.Hash, prefix string) (*object.Commit, error) {
	var found *object.Commit
	seen := map[plumbing.Hash]bool{}
	for queue := []plumbing.Hash{head}; len(queue) > 0; queue = queue[1:] {
		hash := queue[0]
		if seen[hash] {
			continue
		}
		seen[hash] = true
		commit, err := readCommit(from, hash)
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(hash.String(), prefix) {
			if found != nil {
				return nil, fmt.Errorf("several commits begin with %s", prefix)
			}
			found = commit
		}
		queue = append(queue, commit.ParentHashes...)
	}
	if found == nil {
		return nil, fmt.Errorf("no commit begins with %s", prefix)
	}
	return found, nil
}
