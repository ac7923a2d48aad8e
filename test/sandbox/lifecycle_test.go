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
	for _, file := range []string{"thesis.txt", "sandbox.json"} {
		box := sandbox.Sandbox{Dir: t.TempDir()}
		g.Expect(os.WriteFile(box.Path(file), []byte("someone's work"), 0o600)).To(Succeed())

		g.Expect(box.Down(t.Context())).To(MatchError(ContainSubstring(box.Dir)))
		g.Expect(box.Path(file)).To(BeARegularFile())
	}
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
