// Command klovercloud-stand-in takes the place of KloverCloud CD's images where they cannot be
// pulled. It has none of the platform's functions. Like a real component it answers /health
// whatever is wrong, and fails other requests while its database's port is closed.
package main

import (
	"cmp"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"
)

func main() {
	http.HandleFunc("/health", answer)
	http.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		if host := os.Getenv("MONGO_SERVER"); host != "" {
			connection, err := net.DialTimeout("tcp", net.JoinHostPort(host, os.Getenv("MONGO_PORT")), 2*time.Second)
			if err != nil {
				http.Error(w, err.Error(), http.StatusServiceUnavailable)
				return
			}
			defer connection.Close()
		}
		answer(w, request)
	})
	log.Print("This is a stand-in, not KloverCloud CD.")
	log.Fatal(http.ListenAndServe(":"+cmp.Or(os.Getenv("SERVER_PORT"), "8080"), nil))
}

func answer(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintln(w, "This is a stand-in, not KloverCloud CD.")
}
