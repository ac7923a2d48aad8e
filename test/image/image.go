// Package image builds container images from files, with no daemon and no base image.
// The same inputs give the same digest, in tests and in releases.
package image

import (
	"archive/tar"
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const (
	binDir    = "/usr/local/bin"
	rootsFile = "/etc/ssl/certs/ca-certificates.crt"
	nonRoot   = "65532:65532"
)

// Spec describes an image that runs one program.
type Spec struct {
	// Program is the path of a Linux binary. It goes into /usr/local/bin, and is the entrypoint.
	Program string
	// Files maps further paths in the image to files on this machine.
	Files map[string]string
	// Arch defaults to this machine's.
	Arch string
	// User defaults to one that is not root.
	User string
}

// Build returns the image: the program, the CA roots and an empty /tmp.
func Build(spec Spec) (v1.Image, error) {
	entrypoint := path.Join(binDir, filepath.Base(spec.Program))
	files := map[string]string{entrypoint: spec.Program}
	maps.Copy(files, spec.Files)
	loader, err := dynamicLoader(spec.Program)
	if err != nil {
		return nil, err
	}
	if loader != "" {
		files[loader] = loader
	}
	archive, err := fileSystem(files)
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil },
		tarball.WithCompressedCaching, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS:           "linux",
		Architecture: cmp.Or(spec.Arch, runtime.GOARCH),
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{entrypoint},
			Env:        []string{"PATH=" + binDir + ":/usr/bin:/bin"},
			User:       cmp.Or(spec.User, nonRoot),
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// dynamicLoader returns the loader that a program asks for. Ours are static and ask for none,
// but conda-forge's Kubernetes programs do, though they use no library.
func dynamicLoader(program string) (string, error) {
	binary, err := elf.Open(program)
	if err != nil {
		return "", fmt.Errorf("reading %s as a Linux binary: %w", program, err)
	}
	defer binary.Close()
	for _, segment := range binary.Progs {
		if segment.Type == elf.PT_INTERP {
			name, err := io.ReadAll(segment.Open())
			return strings.TrimRight(string(name), "\x00"), err
		}
	}
	return "", nil
}

func fileSystem(files map[string]string) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	if err := writer.WriteHeader(&tar.Header{Name: "tmp/", Typeflag: tar.TypeDir, Mode: 0o1777}); err != nil {
		return nil, err
	}
	if err := AddFile(writer, rootsFile, 0o644, roots()); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content, err := os.ReadFile(files[name])
		if err != nil {
			return nil, err
		}
		if err := AddFile(writer, name, 0o755, content); err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return archive.Bytes(), nil
}

// AddFile adds a file to an archive, with no time or owner.
func AddFile(archive *tar.Writer, name string, mode int64, content []byte) error {
	if err := archive.WriteHeader(&tar.Header{Name: strings.TrimPrefix(name, "/"), Mode: mode, Size: int64(len(content))}); err != nil {
		return err
	}
	_, err := archive.Write(content)
	return err
}

// roots returns Mozilla's CA roots as pinned in go.mod, so that the build machine's own stay out.
func roots() []byte {
	var file []byte
	for root := range bundle.Roots() {
		// A PEM file cannot say "distrusted after", so such roots are left out.
		if root.Constraint == nil {
			file = append(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return file
}
