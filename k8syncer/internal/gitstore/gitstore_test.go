package gitstore_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/gittest"
	"github.com/quintet-operators/quintet/k8syncer/internal/gitstore"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// remote is a real repository behind git http-backend.
type remote struct {
	*WithT
	t   *testing.T
	dir string
	cfg config.Git
	// before, if set, sees each request first, and returns true if it has answered.
	before         func(http.ResponseWriter, *http.Request) bool
	sent, received atomic.Int64
}

func newRemote(t *testing.T) *remote {
	t.Parallel()
	r := &remote{WithT: NewWithT(t), t: t, dir: filepath.Join(t.TempDir(), "repo.git")}
	r.Expect(gittest.Init(r.dir)).To(Succeed())
	r.git("config", "receive.fsckObjects", "true")
	r.git("config", "receive.denyNonFastForwards", "true")
	r.git("config", "receive.autogc", "false")
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.cfg.URL = server.URL + "/repo.git"
	return r
}

func (r *remote) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if r.before != nil && r.before(w, request) {
		return
	}
	response := httptest.NewRecorder()
	gittest.Handler(filepath.Dir(r.dir)).ServeHTTP(response, request)
	r.received.Add(request.ContentLength)
	r.sent.Add(int64(response.Body.Len()))
	maps.Copy(w.Header(), response.Header())
	w.WriteHeader(response.Code)
	_, _ = io.Copy(w, response.Body)
}

func (r *remote) git(args ...string) string {
	r.t.Helper()
	output, err := gittest.Git(r.dir, args...)
	r.Expect(err).NotTo(HaveOccurred())
	return output
}

// commit adds commits with git itself, each setting the given files.
func (r *remote) commit(times int, files map[string]string) {
	r.t.Helper()
	var stream strings.Builder
	for i := range times {
		stream.WriteString("commit refs/heads/master\ncommitter O <o@example.test> 0 +0000\ndata 5\nother\n")
		if i == 0 && r.git("for-each-ref", "refs/heads/master") != "" {
			stream.WriteString("from refs/heads/master^0\n")
		}
		for name, text := range files {
			fmt.Fprintf(&stream, "M 100755 inline %s\ndata %d\n%s\n", name, len(text), text)
		}
	}
	command := gittest.Command(r.dir, "fast-import", "--quiet")
	command.Stdin = strings.NewReader(stream.String())
	r.Expect(command.CombinedOutput()).To(BeEmpty())
}

func (r *remote) store() *gitstore.Store {
	r.t.Helper()
	cfg := r.cfg
	cfg.Complete()
	store, err := gitstore.New(&cfg, "", persist.Filter{Dirs: []string{"."}, Suffixes: []string{".yaml"}})
	r.Expect(err).NotTo(HaveOccurred())
	return store
}

func (r *remote) loaded() *gitstore.Store {
	r.t.Helper()
	store := r.store()
	r.Expect(store.Load(r.t.Context())).Error().NotTo(HaveOccurred())
	return store
}

func content(text string) persist.Content { return persist.NewContent([]byte(text)) }

// write returns one change, which for the empty text is a removal.
func write(path, text string) []persist.Change {
	change := persist.Change{Path: path, Key: persist.Key{GroupVersionKind: schema.GroupVersionKind{Version: "v1", Kind: "Thing"}, Name: path}}
	if text != "" {
		change.Content = content(text)
	}
	return []persist.Change{change}
}

func overBothTransports(t *testing.T, test func(*testing.T, *remote)) {
	t.Parallel()
	t.Run("http", func(t *testing.T) { test(t, newRemote(t)) })
	t.Run("file", func(t *testing.T) {
		r := newRemote(t)
		r.cfg.URL = "file://" + r.dir
		test(t, r)
	})
}

func TestRandomChangesGiveTheTreeThatGitExpects(t *testing.T) {
	overBothTransports(t, func(t *testing.T, r *remote) {
		random, model, store := rand.New(rand.NewPCG(1, 2)), persist.Files{}, r.loaded()
		// These sort differently as files and as directories.
		dirs := []string{"", "1/", "1.yaml-/", "1-/", "1/2/", "big/", "big/", "big/"}
		for _, size := range []int{600, 1, 3, 50, 1, 200, 2} {
			var changes []persist.Change
			for _, n := range random.Perm(800)[:size] {
				change := write(fmt.Sprintf("%s%d.yaml", dirs[n%8], n/8*3+n%8/6+n%8/7), strings.Repeat("x", random.IntN(4)*20))[0]
				changes, model[change.Path] = append(changes, change), change.Content
			}
			maps.DeleteFunc(model, func(_ string, c persist.Content) bool { return !c.Exists() })
			r.Expect(store.Persist(t.Context(), changes)).To(Succeed())
		}
		r.Expect(r.git("fsck", "--strict", "--no-dangling")).To(BeEmpty())
		r.git("gc", "--quiet")
		r.Expect(r.store().Load(t.Context())).To(Equal(model))
		r.Expect(store.Persist(t.Context(), write("after-gc.yaml", "x"))).To(Succeed())
	})
}

func TestTheFirstCommitIsTheRootAndTheLastFileCanGo(t *testing.T) {
	overBothTransports(t, func(t *testing.T, r *remote) {
		store := r.loaded()
		for _, text := range []string{"text", "text", "", ""} {
			r.Expect(store.Persist(t.Context(), write("ns/a.yaml", text))).To(Succeed())
		}
		r.Expect(r.git("log", "--format=%an %s")).To(Equal("K8Syncer delete thing.v1 ns/a.yaml\nK8Syncer update thing.v1 ns/a.yaml"))
		r.Expect(r.git("ls-tree", "-r", "master~")).To(HavePrefix("100644 "))
		r.Expect(r.git("ls-tree", "master")).To(BeEmpty())
		r.Expect(r.store().Load(t.Context())).To(BeEmpty())
	})
}

func TestAnotherWritersCommitsAndFilesAreKept(t *testing.T) {
	overBothTransports(t, func(t *testing.T, r *remote) {
		store := r.loaded()
		r.Expect(store.Persist(t.Context(), write("a.yaml", "ours"))).To(Succeed())
		r.commit(2, map[string]string{".gitignore": "*.yaml", "docs/README": "theirs", "b.yaml": "theirs", "taken": "a file"})

		r.Expect(store.Persist(t.Context(), write("c.yaml", "ours"))).To(MatchError(persist.ErrConflict))
		r.Expect(store.Load(t.Context())).To(Equal(persist.Files{"a.yaml": content("ours"), "b.yaml": content("theirs")}))
		err := store.Persist(t.Context(), append(write("c.yaml", "ours"), write("taken/d.yaml", "ours")...))
		r.Expect(err).To(And(HaveLen(1), HaveKey("taken/d.yaml")))
		r.Expect(r.git("diff", "--name-status", "master~", "master")).To(Equal("A\tc.yaml"))
		r.Expect(r.git("rev-list", "--count", "master")).To(Equal("4"))
	})
}

func TestARaceLostDuringThePushIsAConflict(t *testing.T) {
	r := newRemote(t)
	r.commit(1, map[string]string{"a.yaml": "1"})
	store := r.loaded()
	r.before = func(_ http.ResponseWriter, request *http.Request) bool {
		if strings.HasSuffix(request.URL.Path, "/git-receive-pack") {
			r.commit(1, map[string]string{"a.yaml": "2"})
		}
		return false
	}
	r.Expect(store.Persist(t.Context(), write("b.yaml", "ours"))).To(MatchError(persist.ErrConflict))
	r.Expect(r.git("show", "master:a.yaml")).To(Equal("2"))
}

func TestARewoundOrDeletedBranchIsReadAsItIs(t *testing.T) {
	r := newRemote(t)
	r.commit(1, map[string]string{"a.yaml": "1"})
	r.commit(1, map[string]string{"a.yaml": "2"})
	store := r.loaded()
	r.git("update-ref", "refs/heads/master", "master~")
	r.Expect(store.Load(t.Context())).To(Equal(persist.Files{"a.yaml": content("1")}))
	r.git("update-ref", "-d", "refs/heads/master")
	r.Expect(store.Load(t.Context())).To(BeEmpty())
}

func TestTrafficDependsOnNeitherHistoryNorTheFilesThatStay(t *testing.T) {
	r := newRemote(t)
	files := map[string]string{}
	for i := range 1000 {
		files[fmt.Sprintf("ns/%d.yaml", i)] = fmt.Sprint(i)
	}
	r.commit(1, files)
	r.loaded()
	young := r.sent.Swap(0)
	r.commit(2000, nil)
	store := r.loaded()
	r.Expect(r.sent.Load()).To(BeNumerically("<", young+500))

	r.received.Store(0)
	r.Expect(store.Persist(t.Context(), write("ns/500.yaml", "edited"))).To(Succeed())
	r.Expect(r.received.Load()).To(BeNumerically("<", 1000))

	r.commit(1, map[string]string{"other/a.yaml": "theirs"})
	r.sent.Store(0)
	r.Expect(store.Load(t.Context())).To(HaveLen(1001))
	r.Expect(r.sent.Load()).To(BeNumerically("<", 2000))
}

func TestARejectedPushFailsWithTheRemotesWords(t *testing.T) {
	r := newRemote(t)
	hook := filepath.Join(r.dir, "hooks", "pre-receive")
	r.Expect(os.MkdirAll(filepath.Dir(hook), 0o755)).To(Succeed())
	r.Expect(os.WriteFile(hook, []byte("#!/bin/sh\necho the branch is protected\nexit 1\n"), 0o755)).To(Succeed())
	store := r.loaded()
	r.Expect(store.Persist(t.Context(), write("a.yaml", "x"))).To(MatchError(ContainSubstring("the remote says: the branch is protected")))
	r.Expect(store.Load(t.Context())).To(BeEmpty())
}

func TestAnEmptyAnswerToAPushIsNoSuccess(t *testing.T) {
	r := newRemote(t)
	r.before = func(_ http.ResponseWriter, request *http.Request) bool { return request.Method == http.MethodPost }
	r.Expect(r.loaded().Persist(t.Context(), write("a.yaml", "x"))).To(MatchError(ContainSubstring("did not confirm")))
}

func TestASilentRemoteTimesOut(t *testing.T) {
	r := newRemote(t)
	r.cfg.Timeout = 100 * time.Millisecond
	r.before = func(_ http.ResponseWriter, request *http.Request) bool {
		<-request.Context().Done()
		return true
	}
	r.Expect(r.store().Load(t.Context())).Error().To(MatchError(ContainSubstring("did not finish within 100ms")))
}

// Azure DevOps answers 400 to any other client.
func TestAFetchOffersMultiAck(t *testing.T) {
	r := newRemote(t)
	r.commit(1, map[string]string{"a.yaml": "1"})
	r.before = func(w http.ResponseWriter, request *http.Request) bool {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(strings.NewReader(string(body)))
		refuse := request.Method == http.MethodPost && !strings.Contains(string(body), "multi_ack")
		if refuse {
			w.WriteHeader(http.StatusBadRequest)
		}
		return refuse
	}
	r.Expect(r.store().Load(t.Context())).To(HaveLen(1))
}

func (r *remote) requirePassword(want string, refusal int) {
	r.before = func(w http.ResponseWriter, request *http.Request) bool {
		user, password, _ := request.BasicAuth()
		if password != want {
			http.Error(w, "refusing "+user+":"+password, refusal)
		}
		return password != want
	}
}

func TestSecondaryCredentialsAreTriedOnAnyRefusal(t *testing.T) {
	r := newRemote(t)
	r.cfg.Auth, r.cfg.SecondaryAuth = &config.Auth{Password: "old"}, &config.Auth{Password: "new"}
	for _, refusal := range []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound} {
		r.requirePassword("new", refusal)
		r.Expect(r.loaded().Persist(t.Context(), write("a.yaml", fmt.Sprint(refusal)))).To(Succeed())
	}
	r.Expect(r.git("rev-list", "--count", "master")).To(Equal("3"))
}

func TestAPasswordFileIsReadAgain(t *testing.T) {
	r := newRemote(t)
	r.cfg.Auth = &config.Auth{PasswordFile: filepath.Join(t.TempDir(), "token")}
	store := r.store()
	for _, password := range []string{"first", "second"} {
		r.requirePassword(password, http.StatusUnauthorized)
		r.Expect(store.Load(t.Context())).Error().To(HaveOccurred())
		r.Expect(os.WriteFile(r.cfg.Auth.PasswordFile, []byte(password+"\r\n"), 0o600)).To(Succeed())
		r.Expect(store.Load(t.Context())).Error().NotTo(HaveOccurred())
	}
}

func TestNoErrorHoldsATokenFromTheURL(t *testing.T) {
	r := newRemote(t)
	url := r.cfg.URL
	for _, refusal := range []int{http.StatusUnauthorized, http.StatusBadGateway} {
		for _, user := range []string{"me:hunter2@", "hunter2@"} {
			r.requirePassword("other", refusal)
			r.cfg.URL = strings.Replace(url, "//", "//"+user, 1)
			_, err := r.store().Load(t.Context())
			r.Expect(err).To(MatchError(Not(ContainSubstring("hunter2"))))
		}
	}
}

func TestALargePushIsStreamedAndFollowsARenamedRepository(t *testing.T) {
	r := newRemote(t)
	r.cfg.URL, r.cfg.Auth = strings.Replace(r.cfg.URL, "repo.git", "old.git", 1), &config.Auth{Password: "token"}
	var streamed atomic.Bool
	r.before = func(w http.ResponseWriter, request *http.Request) bool {
		_, password, _ := request.BasicAuth()
		streamed.Store(request.ContentLength < 0 && password == "token")
		moved := strings.HasPrefix(request.URL.Path, "/old.git")
		if moved {
			http.Redirect(w, request, strings.Replace(request.URL.RequestURI(), "old", "repo", 1), http.StatusMovedPermanently)
		}
		return moved
	}
	noise := make([]byte, 2<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	r.Expect(r.loaded().Persist(t.Context(), write("a.yaml", string(noise)))).To(Succeed())
	r.Expect(streamed.Load()).To(BeTrue())
	r.Expect(r.git("cat-file", "-s", "master:a.yaml")).To(Equal(fmt.Sprint(len(noise))))
}

func TestCredentialsDoNotFollowARedirectToAnotherServer(t *testing.T) {
	r := newRemote(t)
	target := strings.TrimSuffix(r.cfg.URL, "/repo.git")
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, target+request.URL.RequestURI(), http.StatusFound)
	}))
	defer front.Close()
	r.cfg.URL, r.cfg.Auth = front.URL+"/repo.git", &config.Auth{Password: "token"}
	r.requirePassword("", http.StatusBadRequest)
	r.Expect(r.loaded().Persist(t.Context(), write("a.yaml", "x"))).To(MatchError(ContainSubstring("has moved to " + target)))
}

func TestHTTPSNeedsTheServersCA(t *testing.T) {
	r := newRemote(t)
	server := httptest.NewTLSServer(r)
	defer server.Close()
	r.cfg.URL = server.URL + "/repo.git"
	r.Expect(r.store().Load(t.Context())).Error().To(MatchError(ContainSubstring("certificate")))

	r.cfg.CAFile = filepath.Join(t.TempDir(), "ca.crt")
	r.Expect(os.WriteFile(r.cfg.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600)).To(Succeed())
	r.Expect(r.loaded().Persist(t.Context(), write("a.yaml", "x"))).To(Succeed())
}

func TestAuthorAndMessageCanBeSetAndNamesStayText(t *testing.T) {
	r := newRemote(t)
	r.cfg.Commit = config.Commit{AuthorName: "Mirror", AuthorEmail: "m@example.test", MessageTemplate: "prod: {{.Subject}}\n\n{{.Body}}"}
	changes := append(write("a.yaml", "x"), write("b.yaml", "x")...)
	changes[1].Key.Name = "{{.Body}}\nSigned-off-by: x"
	r.Expect(r.loaded().Persist(t.Context(), changes)).To(Succeed())
	r.Expect(r.git("log", "--format=%an <%ae>%n%B")).To(Equal(`Mirror <m@example.test>
prod: update 2 objects

update thing.v1 a.yaml
update thing.v1 "{{.Body}}\nSigned-off-by: x"
`))
}

func TestAnyRevisionCanBeRead(t *testing.T) {
	overBothTransports(t, func(t *testing.T, r *remote) {
		r.commit(1, map[string]string{"a.yaml": "1"})
		r.git("tag", "--annotate", "--message", "first", "first")
		r.commit(1, map[string]string{"a.yaml": "2"})
		r.commit(1, map[string]string{"a.yaml": "3"})
		for revision, want := range map[string]string{"": "3", "first": "1", r.git("rev-parse", "--short", "master~"): "2"} {
			r.Expect(r.store().LoadRevision(t.Context(), revision)).To(Equal(persist.Files{"a.yaml": content(want)}))
		}
		r.Expect(r.store().LoadRevision(t.Context(), "0000000")).Error().To(MatchError(ContainSubstring("no commit begins with")))
	})
}

func TestDownloadsCanPassThroughADirectoryAndLeaveNothing(t *testing.T) {
	r, spool := newRemote(t), t.TempDir()
	r.commit(1, map[string]string{"ours/a.yaml": "1", "theirs/b.yaml": "2"})
	r.cfg.Complete()
	store, err := gitstore.New(&r.cfg, spool, persist.Filter{Dirs: []string{"ours"}, Suffixes: []string{".yaml"}})
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(store.Load(t.Context())).To(Equal(persist.Files{"ours/a.yaml": content("1")}))
	r.Expect(os.ReadDir(spool)).To(BeEmpty())
}
