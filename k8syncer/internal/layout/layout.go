// Package layout maps objects to file paths.
package layout

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"regexp"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// maxName is the longest file name, in bytes, that common file systems take.
const maxName = 255

// Layout gives paths of the form <dir>/[<prefix><namespace>/]<type><separator><name><suffix>.
type Layout struct {
	prefix, separator string
	// Suffix is the file extension with its dot, or empty.
	Suffix string
}

// New returns the layout that fs describes, or the default one for nil.
func New(fs *config.Filesystem) Layout {
	if fs == nil {
		fs = &config.Filesystem{}
	}
	l := Layout{prefix: ptr.Deref(fs.NamespacePrefix, "ns_"), separator: ptr.Deref(fs.GVRNameSeparator, "_")}
	if extension := strings.TrimPrefix(ptr.Deref(fs.FileExtension, "yaml"), "."); extension != "" {
		l.Suffix = "." + extension
	}
	return l
}

// Path returns where an object is stored. It is valid on Linux, macOS and
// Windows, and differs from every other object's in more than case.
func (l Layout) Path(dir string, key persist.Key) string {
	stem := avoidDevice(key.Type() + l.separator + escape(key.Name))
	if last := len(stem) - 1; l.Suffix == "" && (stem[last] == '.' || stem[last] == ' ') { // Windows drops these.
		stem = stem[:last] + percent(stem[last])
	}
	if len(stem)+len(l.Suffix) > maxName {
		sum := sha256.Sum256([]byte(stem))
		tail := "%~" + hex.EncodeToString(sum[:16]) // No escaped name holds "%~".
		stem = stem[:maxName-len(l.Suffix)-len(tail)] + tail
	}
	return path.Join(dir, avoidDevice(l.namespaceDir(key)), stem+l.Suffix)
}

// Unescaped returns where gardener/k8syncer stores an object. For most names that is Path.
func (l Layout) Unescaped(dir string, key persist.Key) string {
	return path.Join(dir, l.namespaceDir(key), key.Type()+l.separator+key.Name+l.Suffix)
}

// Hint returns the lower-case kind and the namespace that a path suggests,
// which spares reading most files. Only the content tells for sure.
func (l Layout) Hint(dir, file string) (kind, namespace string, ok bool) {
	if !persist.Within(dir, file) {
		return "", "", false
	}
	parent, name := path.Dir(file), path.Base(file)
	if parent != dir {
		if namespace, ok = strings.CutPrefix(restoreDevice(path.Base(parent)), l.prefix); !ok || path.Dir(parent) != dir {
			return "", "", false
		}
	}
	kind, _, ok = strings.Cut(restoreDevice(name), ".")
	return kind, namespace, ok && kind != ""
}

func (l Layout) namespaceDir(key persist.Key) string {
	if key.Namespace == "" {
		return ""
	}
	return l.prefix + key.Namespace
}

// escape percent-encodes what Windows forbids, and what macOS or Windows would
// fold together: capitals, and everything beyond ASCII.
func escape(name string) string {
	var escaped strings.Builder
	escaped.Grow(len(name))
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || 'A' <= c && c <= 'Z' || strings.IndexByte(`%<>:"/\|?*`, c) >= 0 {
			escaped.WriteString(percent(c))
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

func percent(c byte) string { return fmt.Sprintf("%%%02X", c) }

// Windows takes these names for devices, whatever follows the dot.
var device = regexp.MustCompile(`^(?i:con|prn|aux|nul|com\d|lpt\d)$`)

func avoidDevice(name string) string {
	if first, _, _ := strings.Cut(name, "."); len(first) <= len("com1") && device.MatchString(first) {
		return percent(name[0]) + name[1:]
	}
	return name
}

func restoreDevice(name string) string {
	if len(name) > 3 && name[0] == '%' {
		if first, err := hex.DecodeString(name[1:3]); err == nil {
			return string(first) + name[3:]
		}
	}
	return name
}
