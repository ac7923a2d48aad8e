package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/quintet-operators/quintet/test/image"
)

// ContainerdSocket is where the node's container runtime listens, inside the sandbox.
const ContainerdSocket = "/run/containerd/containerd.sock"

// LoadImage builds an image and gives it to the node under this name and tag, unless the node has
// it already. It returns an ID that changes when the image does.
func (s Sandbox) LoadImage(ctx context.Context, reference string, spec image.Spec) (string, error) {
	record := "image-" + url.PathEscape(reference)
	unlock, err := s.Lock(record)
	if err != nil {
		return "", err
	}
	defer unlock()

	words, files := []string{spec.User, spec.Program}, []string{spec.Program}
	for _, path := range slices.Sorted(maps.Keys(spec.Files)) {
		words, files = append(words, path), append(files, spec.Files[path])
	}
	id, err := digest(words, files...)
	if err != nil {
		return "", fmt.Errorf("image %s: %w", reference, err)
	}
	if loaded, _ := os.ReadFile(s.Path("run", record)); string(loaded) == id {
		return id, nil
	}
	if err := ImportImage(ctx, ContainerdSocket, reference, spec); err != nil {
		return "", fmt.Errorf("image %s: %w", reference, err)
	}
	return id, writeFile(s.Path("run", record), id)
}

// ImportImage builds an image and gives it to the containerd that listens on socket.
func ImportImage(ctx context.Context, socket, reference string, spec image.Spec) error {
	tag, err := name.NewTag(reference)
	if err != nil {
		return err
	}
	built, err := image.Build(spec)
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := tarball.Write(tag, built, &archive); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "ctr", "--address", socket, "--namespace", "k8s.io", "images", "import", "-")
	command.Stdin = &archive
	_, err = Output(command)
	return err
}
