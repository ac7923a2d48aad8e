package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const maxSyncs = 1000

var namePattern = regexp.MustCompile(`^[a-zA-Z]([-_]?[a-zA-Z0-9])*$`)

// Validate returns every problem of a completed configuration. [Load] calls it.
func (c *Config) Validate() error {
	var all []error
	for _, problem := range c.validate() {
		all = append(all, problem)
	}
	return errors.Join(all...)
}

// problems collects the findings of a validation.
type problems field.ErrorList

func (p *problems) add(err *field.Error) { *p = append(*p, err) }

func (p *problems) require(ok bool, at *field.Path, detail string) {
	if !ok {
		p.add(field.Required(at, detail))
	}
}

func (p *problems) forbid(present bool, at *field.Path, detail string) {
	if present {
		p.add(field.Forbidden(at, detail))
	}
}

func (p *problems) check(ok bool, at *field.Path, value, detail string) {
	if !ok {
		p.add(field.Invalid(at, value, detail))
	}
}

func (p *problems) oneOf(at *field.Path, value string, allowed ...string) {
	if !slices.Contains(allowed, value) {
		p.add(field.NotSupported(at, value, allowed))
	}
}

func (p *problems) uniqueName(at *field.Path, name string, seen map[string]bool) {
	switch {
	case name == "":
		p.add(field.Required(at, ""))
	case seen[name]:
		p.add(field.Duplicate(at, name))
	default:
		p.check(namePattern.MatchString(name), at, name, "must start with a letter, and hold only letters, digits and single - or _ between them")
	}
	seen[name] = true
}

func (c *Config) validate() problems {
	var p problems
	syncs, storages := field.NewPath("syncConfigs"), field.NewPath("storageDefinitions")
	if len(c.SyncConfigs) > maxSyncs {
		return problems{field.TooMany(syncs, len(c.SyncConfigs), maxSyncs)}
	}
	p.require(len(c.SyncConfigs) > 0, syncs, "at least one")
	ids := map[string]bool{}
	for i := range c.SyncConfigs {
		p.uniqueName(syncs.Index(i).Child("id"), c.SyncConfigs[i].ID, ids)
		p.sync(syncs.Index(i), &c.SyncConfigs[i])
	}
	p.destinations(syncs, c)

	p.require(len(c.StorageDefinitions) > 0, storages, "at least one")
	names, branches := map[string]bool{}, map[[2]string]bool{}
	for i := range c.StorageDefinitions {
		s := &c.StorageDefinitions[i]
		p.uniqueName(storages.Index(i).Child("name"), s.Name, names)
		p.storage(storages.Index(i), s)
		if s.Git != nil && s.Git.URL != "" {
			branch := [2]string{s.Git.URL, s.Git.Branch}
			p.forbid(branches[branch], storages.Index(i).Child("gitConfig", "url"), "another storage has the same URL and branch; use one storage with several subPaths")
			branches[branch] = true
		}
	}
	return p
}

func (p *problems) sync(at *field.Path, s *Sync) {
	p.resource(at.Child("resource"), &s.Resource)
	p.state(at.Child("state"), s.State)
	if s.Resource.IsWildcard() {
		const why = "k8syncer does not write to objects that a wildcard selects; name the kind in a sync of its own"
		p.forbid(s.Finalize, at.Child("finalize"), why)
		p.forbid(s.State.Enabled(), at.Child("state"), why)
	}
	p.check(!s.Finalize || len(s.ID) <= 63, at.Child("id"), s.ID, "names the finalizer, so it may have 63 characters at most")
	p.dropFields(at.Child("dropFields"), s)
	p.require(len(s.StorageRefs) > 0, at.Child("storageRefs"), "at least one")
}

func (p *problems) dropFields(at *field.Path, s *Sync) {
	// These show that a file is the sync's own, without which it is never pruned.
	needed := [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}}
	requirements, _ := s.Resource.Selector().Requirements()
	for _, requirement := range requirements {
		needed = append(needed, []string{"metadata", "labels", requirement.Key()})
	}
	for i, dotted := range s.DropFields {
		parts := SplitPath(dotted)
		drops := func(path []string) bool {
			return len(parts) <= len(path) &&
				slices.EqualFunc(parts, path[:len(parts)], func(part, key string) bool { return part == key || part == Wildcard })
		}
		p.check(!slices.Contains(parts, ""), at.Index(i), dotted, `must be a path such as spec.replicas, with \. for a dot in a key`)
		p.check(!slices.ContainsFunc(needed, drops), at.Index(i), dotted, "a file must keep apiVersion, kind, name, namespace and the labels that select it")
	}
}

func (p *problems) resource(at *field.Path, r *Resource) {
	p.require(r.Kind != "", at.Child("kind"), "")
	if r.IsWildcard() {
		p.forbid(r.Version != "" && r.Version != Wildcard, at.Child("version"), "a wildcard follows the preferred version of each kind")
	} else {
		p.require(r.Version != "", at.Child("version"), "")
		p.forbid(r.Version == Wildcard, at.Child("version"), `"*" needs kind: "*"`)
		p.forbid(r.Group == Wildcard, at.Child("group"), `"*" needs kind: "*"`)
		p.forbid(len(r.Exclude) > 0, at.Child("exclude"), `needs kind: "*"`)
	}
	p.check(!strings.Contains(r.Version, "/"), at.Child("version"), r.Version, "must not include the group, which has its own key")
	p.check(r.Group == "" || r.Group == Wildcard || len(validation.IsDNS1123Subdomain(r.Group)) == 0, at.Child("group"), r.Group, `must be an API group or "*"`)
	for i, excluded := range r.Exclude {
		p.require(excluded.Kind != "", at.Child("exclude").Index(i).Child("kind"), `a kind, or "*"`)
	}
	p.forbid(r.Namespace != "" && len(r.Namespaces) > 0, at.Child("namespaces"), "set either namespace or namespaces")
	if r.Namespace != "" {
		p.namespace(at.Child("namespace"), r.Namespace)
	}
	for i, pattern := range r.Namespaces {
		p.namespace(at.Child("namespaces").Index(i), pattern)
	}
	for i, pattern := range r.ExcludeNamespaces {
		p.namespace(at.Child("excludeNamespaces").Index(i), pattern)
	}
	if _, err := labels.Parse(r.LabelSelector); err != nil {
		p.add(field.Invalid(at.Child("labelSelector"), r.LabelSelector, err.Error()))
	}
}

func (p *problems) namespace(at *field.Path, pattern string) {
	_, err := path.Match(pattern, "")
	p.check(err == nil && (isGlob(pattern) || len(validation.IsDNS1123Label(pattern)) == 0), at, pattern, "must be a namespace, or a glob such as team-*")
}

func (p *problems) state(at *field.Path, s State) {
	if s == (State{}) {
		return
	}
	p.oneOf(at.Child("type"), s.Type, StateNone, StateAnnotation, StateStatus)
	if s.Enabled() {
		p.oneOf(at.Child("verbosity"), s.Verbosity, VerbosityGeneration, VerbosityPhase, VerbosityDetail)
	}
	if s.Type != StateStatus {
		return
	}
	statusPath := func(key, dotted string, needed bool) {
		at := at.Child("statusConfig", key)
		p.require(dotted != "" || !needed, at, "a path below status, such as sync.phase")
		p.check(dotted == "" || !slices.Contains(SplitPath(dotted), ""), at, dotted, "must not have an empty part")
	}
	statusPath("generationPath", s.StatusConfig.GenerationPath, true)
	statusPath("phasePath", s.StatusConfig.PhasePath, s.Verbosity == VerbosityPhase || s.Verbosity == VerbosityDetail)
	statusPath("detailPath", s.StatusConfig.DetailPath, s.Verbosity == VerbosityDetail)
}

// destinations checks the storage references, and that no file has two writers.
func (p *problems) destinations(syncs *field.Path, c *Config) {
	roots := map[string]string{}
	for i := range c.StorageDefinitions {
		s := &c.StorageDefinitions[i]
		roots[s.Name] = "storage:" + s.Name
		if s.Type == StorageFilesystem && s.DiskPath() != "" {
			roots[s.Name] = s.DiskPath()
		}
	}
	writers := map[string][]*Sync{}
	for i := range c.SyncConfigs {
		s := &c.SyncConfigs[i]
		for j, ref := range s.StorageRefs {
			at := syncs.Index(i).Child("storageRefs").Index(j)
			safe := filepath.IsLocal(ref.Dir()) && !strings.ContainsAny(ref.Dir(), "\\\x00") &&
				!slices.Contains(strings.Split(strings.ToLower(ref.Dir()), "/"), ".git")
			p.check(safe, at.Child("subPath"), ref.SubPath, `must stay inside the storage and out of .git, with / between directories`)
			root, ok := roots[ref.Name]
			if !ok {
				p.add(field.Invalid(at.Child("name"), ref.Name, "must name one of storageDefinitions"))
				continue
			}
			dir := filepath.Join(root, ref.Dir())
			rival := slices.IndexFunc(writers[dir], func(other *Sync) bool { return s.Resource.overlaps(&other.Resource) })
			if rival >= 0 {
				p.add(field.Forbidden(at, fmt.Sprintf("sync %q may write the same files; use another subPath, or exclude the kind or namespace from one of the two", writers[dir][rival].ID)))
				continue
			}
			writers[dir] = append(writers[dir], s)
		}
	}
}
