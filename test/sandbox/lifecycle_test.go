package sandbox_test

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/sandbox"
)

func TestDownLeavesADirectoryThatIsNotASandboxAlone(t *testing.T) {
	g := NewWithT(t)
	box := sandbox.Sandbox{Dir: t.TempDir()}
	g.Expect(os.WriteFile(box.Path("thesis.txt"), nil, 0o600)).To(Succeed())

	g.Expect(box.Down(t.Context())).To(MatchError(ContainSubstring("not a sandbox")))
	g.Expect(box.Path("thesis.txt")).To(BeARegularFile())
}

func TestDownSparesAProcessThatReusesTheRecordedID(t *testing.T) {
	g := NewWithT(t)
	bystander := exec.CommandContext(t.Context(), "sleep", "600")
	g.Expect(bystander.Start()).To(Succeed())
	box := sandbox.Sandbox{Dir: t.TempDir()}
	record := fmt.Sprintf(`{"Init": {"PID": %d, "Birth": "an earlier boot"}}`, bystander.Process.Pid)
	g.Expect(os.WriteFile(box.Path("sandbox.json"), []byte(record), 0o600)).To(Succeed())

	g.Expect(box.Down(t.Context())).To(Succeed())
	g.Expect(box.Dir).NotTo(BeADirectory())
	g.Expect(bystander.Process.Signal(syscall.SIGTERM)).To(Succeed())
	g.Expect(bystander.Wait()).To(MatchError("signal: terminated"))
}
