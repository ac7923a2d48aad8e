package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"google.golang.org/api/compute/v1"

	"github.com/quintet-operators/quintet/test/gkesim"
)

func TestFaultsComeAndGoByName(t *testing.T) {
	g := NewWithT(t)
	sim, err := gkesim.Start(gkesim.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	defer sim.Close()
	_, options := sim.ClientOptions()
	client, err := compute.NewService(t.Context(), options...)
	g.Expect(err).NotTo(HaveOccurred())
	handler := controls(sim)
	control := func(method, path, body string) *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, httptest.NewRequest(method, path, strings.NewReader(body)))
		return reply
	}
	read := func() error {
		_, err := client.Networks.Get("p", "default").Do()
		return err
	}

	g.Expect(control(http.MethodPut, "/faults/a", `{"effect": "Explode"}`)).To(HaveHTTPBody(ContainSubstring("effect")))
	g.Expect(control(http.MethodPut, "/faults/a", `{"metod": "x"}`)).To(HaveHTTPStatus(http.StatusBadRequest))
	g.Expect(control(http.MethodPut, "/faults/a", `{"code": "PERMISSION_DENIED", "message": "No."}`)).To(HaveHTTPStatus(http.StatusOK))
	g.Expect(read()).To(MatchError(ContainSubstring("403: No.")))
	control(http.MethodDelete, "/faults/a", "")
	g.Expect(read()).To(Succeed())
	g.Expect(control(http.MethodGet, "/projects/p/calls", "")).To(HaveHTTPBody(MatchJSON(`{"networks.get": 2}`)))
}
