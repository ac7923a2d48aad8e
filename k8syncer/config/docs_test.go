package config_test

import (
	"os"
	"reflect"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/k8syncer/config"
)

func TestTheReferenceHasAValidExampleAndEveryKey(t *testing.T) {
	g := NewWithT(t)
	page, err := os.ReadFile("../../docs/k8syncer/configuration.md")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(config.Parse(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1])).NotTo(BeNil())

	var expectKeys func(of reflect.Type)
	expectKeys = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice:
			expectKeys(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				g.Expect(string(page)).To(ContainSubstring(field.Tag.Get("yaml")))
				expectKeys(field.Type)
			}
		default:
		}
	}
	expectKeys(reflect.TypeFor[config.Config]())
}
