package gitstore

import (
	"bufio"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// newObject is a git object that the remote does not have yet.
type newObject struct {
	kind plumbing.ObjectType
	hash plumbing.Hash
	data string
	// previous is the version of a tree that the remote has.
	previous *tree
}

func makeObject(kind plumbing.ObjectType, data string) newObject {
	header := fmt.Appendf(make([]byte, 0, len(data)+32), "%s %d\x00", kind, len(data))
	return newObject{kind: kind, data: data, hash: sha1.Sum(append(header, data...))}
}

// minDeltaEntries is the size of directory from which a delta is worth computing.
const minDeltaEntries = 64

// writePack writes objects as a packfile. If thin, a large tree goes as a
// delta on its previous version: one edit among 10,000 files then sends a few
// hundred bytes instead of half a megabyte. go-git's encoder cannot do that.
func writePack(w io.Writer, added []newObject, thin bool) error {
	seen := make(map[plumbing.Hash]bool, len(added))
	for _, o := range added {
		seen[o.hash] = false
	}
	sum := sha1.New()
	// The buffer keeps its first error for Flush to return.
	out := bufio.NewWriterSize(io.MultiWriter(w, sum), 64<<10)
	_, _ = out.Write(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(seen))))
	compressor, err := zlib.NewWriterLevel(out, zlib.BestSpeed)
	if err != nil {
		return err
	}
	var data []byte
	for _, o := range added {
		if seen[o.hash] { // Strict servers refuse a pack with twins.
			continue
		}
		seen[o.hash] = true
		kind, base := o.kind, []byte(nil)
		data = append(data[:0], o.data...)
		if thin && o.previous != nil && len(o.previous.entries) >= minDeltaEntries {
			// A tree written by an old git may not encode to the same bytes again.
			if previous := makeObject(o.kind, o.previous.encode()); previous.hash == o.previous.hash {
				kind, base, data = plumbing.REFDeltaObject, previous.hash[:], packfile.DiffDelta([]byte(previous.data), data)
			}
		}
		_, _ = out.Write(append(entryHeader(kind, len(data)), base...))
		compressor.Reset(out)
		_, _ = compressor.Write(data)
		if err := compressor.Close(); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

// entryHeader holds the type and the low four bits of the size, then the rest as a varint.
func entryHeader(kind plumbing.ObjectType, size int) []byte {
	first := byte(kind)<<4 | byte(size&0x0f)
	if size>>4 == 0 {
		return []byte{first}
	}
	return binary.AppendUvarint([]byte{first | 0x80}, uint64(size>>4))
}

// fetchedPack gives access to a downloaded packfile, which stays compressed.
type fetchedPack struct{ pack *packfile.Packfile }

func (p fetchedPack) get(hash plumbing.Hash) (plumbing.EncodedObject, error) { return p.pack.Get(hash) }

func (p fetchedPack) close() { _ = p.pack.Close() }

func readPack(r io.Reader, spoolDir string) (objects, error) {
	file, err := newSpool(spoolDir)
	if err != nil {
		return nil, err
	}
	index, err := spoolAndIndex(file, r)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return fetchedPack{packfile.NewPackfileWithCache(index, nil, file, cache.NewObjectLRU(cache.MiByte), 0)}, nil
}

// newSpool returns a file without a name, which no crash can leave behind.
func newSpool(dir string) (billy.File, error) {
	if dir != "" {
		fs := osfs.New(dir)
		// A container may have nowhere to write, and memory does as well for all but huge repositories.
		if file, err := fs.TempFile(".", ".k8syncer-pack-"); err == nil {
			return file, fs.Remove(file.Name())
		}
	}
	return memfs.New().Create("pack")
}

func spoolAndIndex(file billy.File, r io.Reader) (*idxfile.MemoryIndex, error) {
	if _, err := io.Copy(file, r); err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	var index idxfile.Writer
	parser, err := packfile.NewParser(packfile.NewScanner(file), &index)
	if err != nil {
		return nil, err
	}
	if _, err := parser.Parse(); err != nil {
		return nil, err
	}
	return index.Index()
}
