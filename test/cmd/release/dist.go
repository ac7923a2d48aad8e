package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// write makes the release files. Nothing in them depends on the time or on the machine.
func (r release) write(ctx context.Context) error {
	if err := errors.Join(os.RemoveAll(r.dir()), os.MkdirAll(r.dir(), 0o755)); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{r.copyBinaries, r.writeImage, r.packageChart, r.writeManifest, r.writeSBOM, r.writeChecksums} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("%s %s is in %s.\n", r.operator, r.version, r.dir())
	return nil
}

func (r release) copyBinaries(context.Context) error {
	for _, architecture := range r.architectures {
		content, err := os.ReadFile(r.binary(architecture))
		if err != nil {
			return err
		}
		if err := os.WriteFile(r.file("-linux-"+architecture), content, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// writeChecksums writes the format that `sha256sum --check` reads.
func (r release) writeChecksums(context.Context) error {
	entries, err := os.ReadDir(r.dir())
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(r.dir(), entry.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return os.WriteFile(r.file("-checksums.txt"), sums, 0o644)
}
