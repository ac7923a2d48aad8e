// Command gitserver serves the bare repositories of a directory with git http-backend.
// Anyone may read. Pushing takes the password in the variable GIT_PASSWORD.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/quintet-operators/quintet/k8syncer/gittest"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8418", "address to listen on")
	root := flag.String("root", ".", "directory of the repositories")
	flag.Parse()

	backend := gittest.Handler(*root)
	log.Fatal(http.ListenAndServe(*listen, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pushes := strings.HasSuffix(r.URL.Path, "/git-receive-pack") || r.URL.Query().Get("service") == "git-receive-pack"
		if _, password, _ := r.BasicAuth(); pushes && password != os.Getenv("GIT_PASSWORD") {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, "wrong password", http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	})))
}
