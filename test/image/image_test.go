package image_test

import (
	"archive/tar"
	"crypto/x509"
	"debug/elf"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/image"
)

// program writes the smallest file that reads as a static Linux binary, so that the test runs on any system.
func program(t *testing.T) string {
	t.Helper()
	header := elf.Header64{Version: uint32(elf.EV_CURRENT)}
	copy(header.Ident[:], elf.ELFMAG+string([]byte{byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)}))
	content, err := binary.Append(nil, binary.LittleEndian, header)
	path := filepath.Join(t.TempDir(), "operator")
	if err == nil {
		err = os.WriteFile(path, content, 0o700)
	}
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return path
}

func build(t *testing.T, path string) v1.Image {
	t.Helper()
	built, err := image.Build(image.Spec{Program: path, Arch: "arm64"})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return built
}

func TestAnImageIsTheProgramAndRootsAndDoesNotRunAsRoot(t *testing.T) {
	g := NewWithT(t)
	path := filepath.Join(t.TempDir(), "image.tar")
	g.Expect(tarball.WriteToFile(path, name.MustParseReference("example.test/operator:v1"), build(t, program(t)))).To(Succeed())
	built, err := tarball.ImageFromPath(path, nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(validate.Image(built)).To(Succeed())
	g.Expect(built.ConfigFile()).To(And(
		HaveField("Architecture", "arm64"),
		HaveField("Config.User", "65532:65532"),
		HaveField("Config.Entrypoint", []string{"/usr/local/bin/operator"})))

	files := map[string][]byte{}
	archive := tar.NewReader(mutate.Extract(built))
	for header, err := archive.Next(); err != io.EOF; header, err = archive.Next() {
		g.Expect(err).NotTo(HaveOccurred())
		files[header.Name], _ = io.ReadAll(archive)
	}
	g.Expect(files).To(And(HaveLen(3), HaveKey("tmp"), HaveKey("usr/local/bin/operator")))
	g.Expect(x509.NewCertPool().AppendCertsFromPEM(files["etc/ssl/certs/ca-certificates.crt"])).To(BeTrue())
}

func TestTheDigestDependsOnContentAlone(t *testing.T) {
	g := NewWithT(t)
	older := program(t)
	g.Expect(os.Chtimes(older, time.Unix(1, 0), time.Unix(1, 0))).To(Succeed())
	want, err := build(t, older).Digest()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(build(t, program(t)).Digest()).To(Equal(want))
}

func TestAProgramForAnotherSystemIsRefused(t *testing.T) {
	_, err := image.Build(image.Spec{Program: "image.go"})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("image.go as a Linux binary")))
}
