package gltf

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
)

// A directory is where a model's files may be.
type directory struct {
	model   string // its path
	outside bool
}

var remote = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+:|//|\\\\)`)

func (d *directory) read(uri string) ([]byte, error) {
	if encoded, ok := strings.CutPrefix(uri, "data:"); ok {
		_, encoded, ok = strings.Cut(encoded, ";base64,")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if !ok || err != nil {
			return nil, errors.New("its data URI is not valid base64")
		}
		return data, nil
	}
	path, err := d.locate(uri)
	if err != nil {
		return nil, err
	}
	return files.Read(path, MaxBytes)
}

// locate returns the path of the file that a URI names.
func (d *directory) locate(uri string) (string, error) {
	name := uri
	if unescaped, err := url.PathUnescape(uri); err == nil { // writers leave spaces, and even a bare %, as they are
		name = unescaped
	}
	if name = strings.ReplaceAll(name, `\`, "/"); remote.MatchString(name) {
		return "", fmt.Errorf("%s is not a relative path, and the network is never used", enum.Quote(uri))
	}
	path := files.Beside(d.model, name)
	if d.outside {
		return path, nil
	}
	return path, d.confine(name, path)
}

// confine refuses a file that is outside the model's directory, by its name or through a link.
func (d *directory) confine(name, path string) error {
	escapes := fmt.Errorf("%s is outside the model's directory; allow that with --allow-outside", enum.Quote(name))
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return escapes
	}
	root, errRoot := filepath.EvalSymlinks(filepath.Dir(d.model))
	target, err := filepath.EvalSymlinks(path)
	if err != nil || errRoot != nil {
		return files.Error(path, cmp.Or(err, errRoot))
	}
	root, _ = filepath.Abs(root)
	target, _ = filepath.Abs(target)
	if relative, err := filepath.Rel(root, target); err != nil || !filepath.IsLocal(relative) {
		return escapes
	}
	return nil
}

func (r *reader) readBuffer(b *buffer) (data []byte, err error) {
	if b.URI == "" && b.Extensions.Meshopt.Fallback {
		return nil, r.unsupported(meshopt) // though the file does not say that it requires it
	}
	data = r.binary
	if b.URI != "" {
		data, err = r.dir.read(b.URI)
	}
	r.loaded += len(data)
	if err == nil && len(data) < b.ByteLength {
		err = fmt.Errorf("truncated: it has %d of its %d bytes", len(data), b.ByteLength)
	} else if r.loaded > 2*MaxBytes {
		err = fmt.Errorf("the buffers are over the limit of %d MiB", 2*MaxBytes>>20)
	}
	return data, err
}

func (r *reader) view(index int) (data []byte, stride int, err error) {
	v, err := at(r.BufferViews, "bufferViews", index)
	if err == nil {
		data, err = once(r.buffers, r.Buffers, "buffers", v.Buffer, r.readBuffer)
	}
	if err != nil {
		return nil, 0, err
	}
	if v.ByteOffset < 0 || v.ByteLength < 0 || v.ByteOffset > len(data) || v.ByteLength > len(data)-v.ByteOffset {
		return nil, 0, fmt.Errorf("bufferViews[%d] does not fit in its buffer of %d bytes", index, len(data))
	}
	return data[v.ByteOffset:][:v.ByteLength], v.ByteStride, nil
}
