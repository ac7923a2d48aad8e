package main

import (
	"archive/tar"
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/quintet-operators/quintet/test/image"
)

func (r release) repository() string { return r.registry + "/" + r.operator }

func (r release) tag() (name.Tag, error) { return name.NewTag(r.repository() + ":v" + r.version) }

// index returns the image for all architectures.
func (r release) index() (v1.ImageIndex, error) {
	var index v1.ImageIndex = empty.Index
	for _, architecture := range r.architectures {
		built, err := image.Build(image.Spec{Program: r.binary(architecture), Arch: architecture})
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add: built, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}},
		})
	}
	return index, nil
}

// writeImage writes an OCI archive, which skopeo, podman and ctr read.
func (r release) writeImage(context.Context) error {
	index, err := r.index()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "image")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	root, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	if err := root.AppendIndex(index, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": r.repository() + ":v" + r.version})); err != nil {
		return err
	}
	file, err := os.Create(r.file("-image.tar"))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(file)
	return errors.Join(addFiles(archive, os.DirFS(dir)), archive.Close(), file.Close())
}

// addFiles differs from tar.Writer.AddFS in leaving out times and owners.
func addFiles(archive *tar.Writer, files fs.FS) error {
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		return image.AddFile(archive, path, 0o644, content)
	})
}
