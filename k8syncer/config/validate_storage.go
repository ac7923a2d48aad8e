package config

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quintet-operators/quintet/k8syncer/internal/message"
	"github.com/quintet-operators/quintet/k8syncer/internal/sealed"
)

func (p *problems) storage(at *field.Path, s *Storage) {
	p.oneOf(at.Child("type"), s.Type, StorageGit, StorageFilesystem, StorageMock)
	p.require(s.Type != StorageFilesystem || s.Filesystem != nil, at.Child("filesystemConfig"), "")
	p.require(s.Type != StorageGit || s.Git != nil, at.Child("gitConfig"), "")
	if s.Filesystem != nil {
		p.filesystem(at.Child("filesystemConfig"), s)
	}
	if s.Type == StorageGit && s.Git != nil {
		p.git(at.Child("gitConfig"), s.Git)
	}
	p.check(s.BatchWindow > 0, at.Child("batchWindow"), s.BatchWindow.String(), "must be positive")
	p.check(s.CheckInterval > 0, at.Child("checkInterval"), s.CheckInterval.String(), "must be positive")

	p.forbid(s.Secrets.Plaintext && len(s.Secrets.AgeRecipients) > 0, at.Child("secrets", "plaintext"), "set either plaintext or ageRecipients")
	for i, recipient := range s.Secrets.AgeRecipients {
		// The value is not quoted, since the likeliest mistake is to paste the private key.
		_, err := sealed.NewSealer([]string{recipient})
		p.forbid(err != nil, at.Child("secrets", "ageRecipients").Index(i), "must be a public key that starts with age1")
	}
}

func (p *problems) filesystem(at *field.Path, s *Storage) {
	fs := s.Filesystem
	onDisk := s.Type == StorageFilesystem
	if fs.InMemory != nil {
		onDisk = !*fs.InMemory
	}
	p.require(!onDisk || fs.RootPath != "", at.Child("rootPath"), "unless inMemory is true")
	namePart := func(key string, value *string) {
		if value != nil {
			p.check(len(*value) <= 32 && !strings.ContainsAny(*value, "/\\\x00"), at.Child(key), *value, "is part of a file name: no slashes, and 32 bytes at most")
		}
	}
	namePart("namespacePrefix", fs.NamespacePrefix)
	namePart("gvrNameSeparator", fs.GVRNameSeparator)
	namePart("fileExtension", fs.FileExtension)
}

// git never quotes the URL, which may hold a token.
func (p *problems) git(at *field.Path, g *Git) {
	authType := ""
	switch endpoint, err := transport.NewEndpoint(g.URL); {
	case g.URL == "":
		p.add(field.Required(at.Child("url"), ""))
	case err == nil && endpoint.Protocol == "file":
	case err == nil && (endpoint.Protocol == "https" || endpoint.Protocol == "http"):
		authType = AuthBasic
	case err == nil && endpoint.Protocol == "ssh":
		authType = AuthSSH
		p.require(g.Auth != nil, at.Child("auth"), "an SSH URL needs a private key")
	default:
		p.add(field.Forbidden(at.Child("url"), "must be an https://, http://, ssh:// or file:// URL, or user@host:path"))
	}
	p.check(plumbing.NewBranchReferenceName(g.Branch).Validate() == nil, at.Child("branch"), g.Branch, "must be a valid branch name")
	p.check(g.Timeout > 0, at.Child("timeout"), g.Timeout.String(), "must be positive")
	p.auth(at.Child("auth"), g.Auth, authType)
	p.auth(at.Child("secondaryAuth"), g.SecondaryAuth, authType)

	at = at.Child("commit")
	p.check(!strings.ContainsAny(g.Commit.AuthorName, "<>\n\x00"), at.Child("authorName"), g.Commit.AuthorName, "must be one line without < or >")
	p.check(!strings.ContainsAny(g.Commit.AuthorEmail, "<>\n\x00"), at.Child("authorEmail"), g.Commit.AuthorEmail, "must be one line without < or >")
	if _, err := message.Parse(g.Commit.MessageTemplate); err != nil {
		p.add(field.Invalid(at.Child("messageTemplate"), field.OmitValueType{}, err.Error()))
	}
	if signing := g.Commit.Signing; signing != nil {
		p.oneOf(at.Child("signing", "format"), signing.Format, SigningSSH, SigningOpenPGP)
		p.require(signing.KeyFile != "", at.Child("signing", "keyFile"), "")
	}
}

func (p *problems) auth(at *field.Path, a *Auth, typeOfURL string) {
	if a == nil {
		return
	}
	passwords := countSet(a.Password, a.PasswordFile, a.PasswordEnv)
	keys := countSet(a.PrivateKey, a.PrivateKeyFile, a.PrivateKeyEnv)
	p.forbid(passwords > 1, at.Child("password"), "set only one of password, passwordFile and passwordEnv")
	switch a.Type {
	case AuthBasic:
		p.require(passwords > 0, at.Child("password"), "or passwordFile, or passwordEnv")
		p.forbid(keys > 0, at.Child("privateKey"), "needs type: ssh")
	case AuthSSH:
		p.require(keys > 0, at.Child("privateKey"), "or privateKeyFile, or privateKeyEnv")
		p.forbid(keys > 1, at.Child("privateKey"), "set only one of privateKey, privateKeyFile and privateKeyEnv")
		p.forbid(a.Username != "", at.Child("username"), "SSH takes the user from the URL")
	default:
		p.oneOf(at.Child("type"), a.Type, AuthBasic, AuthSSH)
		return
	}
	p.check(typeOfURL == "" || a.Type == typeOfURL, at.Child("type"), a.Type, "this URL needs "+typeOfURL)
}

func countSet(values ...string) int {
	count := 0
	for _, value := range values {
		if value != "" {
			count++
		}
	}
	return count
}
