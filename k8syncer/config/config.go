// Package config defines, reads and validates k8syncer's configuration file.
// The format is a superset of gardener/k8syncer's.
package config

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// Config is the whole configuration file.
type Config struct {
	SyncConfigs        []Sync    `yaml:"syncConfigs"`
	StorageDefinitions []Storage `yaml:"storageDefinitions"`
}

// Sync says which objects go to which storages.
type Sync struct {
	ID          string       `yaml:"id"`
	Resource    Resource     `yaml:"resource"`
	StorageRefs []StorageRef `yaml:"storageRefs"`
	// DropFields are dotted paths that are left out of the files; see [SplitPath].
	DropFields []string `yaml:"dropFields"`
	// Finalize holds a deleted object until every storage has removed its file.
	Finalize bool  `yaml:"finalize"`
	State    State `yaml:"state"`
}

// Wildcard stands for all kinds, or all groups.
const Wildcard = "*"

// Resource selects objects.
type Resource struct {
	Group   string `yaml:"group"`
	Version string `yaml:"version"`
	Kind    string `yaml:"kind"`
	// Resource is the plural name. The Helm chart writes RBAC rules with it.
	Resource string `yaml:"resource"`
	// Exclude names what a wildcard leaves out, beyond the built-in list.
	Exclude []GroupKind `yaml:"exclude"`

	Namespace string `yaml:"namespace"`
	// Namespaces and ExcludeNamespaces hold names or globs.
	Namespaces        []string `yaml:"namespaces"`
	ExcludeNamespaces []string `yaml:"excludeNamespaces"`
	LabelSelector     string   `yaml:"labelSelector"`
}

// GroupKind names a kind, or with [Wildcard] a set of kinds.
type GroupKind struct {
	Group string `yaml:"group"`
	Kind  string `yaml:"kind"`
}

// StorageRef points a sync at a directory of a storage.
type StorageRef struct {
	Name    string `yaml:"name"`
	SubPath string `yaml:"subPath"`
}

// Dir returns the sub-path in clean form, which is "." for the storage's root.
func (r StorageRef) Dir() string {
	return path.Clean(strings.TrimLeft(r.SubPath, "/"))
}

// DirsOf returns the directories of a storage that syncs write to.
func (c *Config) DirsOf(storage string) []string {
	var dirs []string
	for _, sync := range c.SyncConfigs {
		for _, ref := range sync.StorageRefs {
			if ref.Name == storage && !slices.Contains(dirs, ref.Dir()) {
				dirs = append(dirs, ref.Dir())
			}
		}
	}
	return dirs
}

// Where the sync state is shown on an object.
const (
	StateNone       = "none"
	StateAnnotation = "annotation"
	StateStatus     = "status"
)

// How much of the sync state is shown. Each level includes the one before.
const (
	VerbosityGeneration = "generation"
	VerbosityPhase      = "phase"
	VerbosityDetail     = "detail"
)

// State says how an object shows whether it is synced.
type State struct {
	Type         string       `yaml:"type"`
	Verbosity    string       `yaml:"verbosity"`
	StatusConfig StatusConfig `yaml:"statusConfig"`
}

// Enabled reports whether any state is shown.
func (s State) Enabled() bool { return s.Type != "" && s.Type != StateNone }

// StatusConfig holds dotted paths below an object's status.
type StatusConfig struct {
	GenerationPath string `yaml:"generationPath"`
	PhasePath      string `yaml:"phasePath"`
	DetailPath     string `yaml:"detailPath"`
}

// The types of storage.
const (
	StorageGit        = "git"
	StorageFilesystem = "filesystem"
	StorageMock       = "mock"
)

// Storage is a place that holds files.
type Storage struct {
	Name       string      `yaml:"name"`
	Type       string      `yaml:"type"`
	Filesystem *Filesystem `yaml:"filesystemConfig"`
	Git        *Git        `yaml:"gitConfig"`
	Mock       Mock        `yaml:"mockConfig"`
	Secrets    Secrets     `yaml:"secrets"`
	// TakeOverFrom lets this cluster replace the mirror of the cluster with this ID.
	TakeOverFrom string `yaml:"takeOverFrom"`
	// BatchWindow is the quiet time that ends a burst of changes.
	BatchWindow time.Duration `yaml:"batchWindow"`
	// CheckInterval is the time between two looks for changes that others made to the storage.
	CheckInterval time.Duration `yaml:"checkInterval"`
}

// Filesystem shapes the paths of a storage and says where on disk it lives.
type Filesystem struct {
	RootPath         string  `yaml:"rootPath"`
	InMemory         *bool   `yaml:"inMemory"`
	NamespacePrefix  *string `yaml:"namespacePrefix"`
	GVRNameSeparator *string `yaml:"gvrNameSeparator"`
	FileExtension    *string `yaml:"fileExtension"`
}

// Mock configures the storage that only logs.
type Mock struct {
	LogPersisterCallsOnInfoLevel bool `yaml:"logPersisterCallsOnInfoLevel"`
}

// Secrets says how a storage holds the values of Secrets. With neither field
// set, it holds only their keys.
type Secrets struct {
	AgeRecipients []string `yaml:"ageRecipients"`
	Plaintext     bool     `yaml:"plaintext"`
}

// Git describes a branch of a remote repository.
type Git struct {
	URL    string `yaml:"url"`
	Branch string `yaml:"branch"`
	// Exclusive promises that nobody else writes to the branch, so it is checked less often.
	Exclusive      bool          `yaml:"exclusive"`
	Auth           *Auth         `yaml:"auth"`
	SecondaryAuth  *Auth         `yaml:"secondaryAuth"`
	CAFile         string        `yaml:"caFile"`
	KnownHostsFile string        `yaml:"knownHostsFile"`
	Timeout        time.Duration `yaml:"timeout"`
	Commit         Commit        `yaml:"commit"`
}

// The types of authentication.
const (
	AuthBasic = "username_password"
	AuthSSH   = "ssh"
)

// Auth holds credentials. Files are read again for every connection. For SSH,
// the password is the key's passphrase.
type Auth struct {
	Type           string `yaml:"type"`
	Username       string `yaml:"username"`
	Password       string `yaml:"password"`
	PasswordFile   string `yaml:"passwordFile"`
	PasswordEnv    string `yaml:"passwordEnv"`
	PrivateKey     string `yaml:"privateKey"`
	PrivateKeyFile string `yaml:"privateKeyFile"`
	PrivateKeyEnv  string `yaml:"privateKeyEnv"`
}

// Commit shapes the commits.
type Commit struct {
	AuthorName      string   `yaml:"authorName"`
	AuthorEmail     string   `yaml:"authorEmail"`
	MessageTemplate string   `yaml:"messageTemplate"`
	Signing         *Signing `yaml:"signing"`
}

// The formats of a commit signature, named as in git's gpg.format.
const (
	SigningSSH     = "ssh"
	SigningOpenPGP = "openpgp"
)

// Signing names the key that signs commits.
type Signing struct {
	Format         string `yaml:"format"`
	KeyFile        string `yaml:"keyFile"`
	PassphraseFile string `yaml:"passphraseFile"`
}

// DiskPath returns the storage's directory on disk, or "" if it has none.
func (s *Storage) DiskPath() string {
	if s.Filesystem == nil || s.Type == StorageMock {
		return ""
	}
	inMemory := s.Type == StorageGit
	if s.Filesystem.InMemory != nil {
		inMemory = *s.Filesystem.InMemory
	}
	if inMemory {
		return ""
	}
	return s.Filesystem.RootPath
}

// SpoolPath returns the directory that a git storage's downloads pass through, or "" for memory.
func (s *Storage) SpoolPath() string {
	if s.Filesystem != nil && s.Filesystem.InMemory != nil {
		return s.DiskPath()
	}
	return os.TempDir()
}

// Complete fills in the defaults. [Load] calls it.
func (c *Config) Complete() {
	for i := range c.StorageDefinitions {
		s := &c.StorageDefinitions[i]
		checkInterval := 30 * time.Second
		if s.Git != nil {
			s.Git.Complete()
			if s.Git.Exclusive {
				checkInterval = 10 * time.Minute
			}
		}
		s.CheckInterval = cmp.Or(s.CheckInterval, checkInterval)
		s.BatchWindow = cmp.Or(s.BatchWindow, 40*time.Millisecond)
	}
}

// Complete fills in the defaults.
func (g *Git) Complete() {
	g.Branch = cmp.Or(g.Branch, "master")
	g.Timeout = cmp.Or(g.Timeout, time.Minute)
	g.Commit.AuthorName = cmp.Or(g.Commit.AuthorName, "K8Syncer")
	g.Commit.AuthorEmail = cmp.Or(g.Commit.AuthorEmail, "k8syncer@example.org")
	for _, auth := range []*Auth{g.Auth, g.SecondaryAuth} {
		if auth != nil {
			auth.Type = strings.ToLower(auth.Type)
		}
	}
}

// SplitPath splits a dotted field path, in which `\.` is a literal dot.
func SplitPath(dotted string) []string {
	const literalDot = "\x00"
	parts := strings.Split(strings.ReplaceAll(dotted, `\.`, literalDot), ".")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, literalDot, ".")
	}
	return parts
}
