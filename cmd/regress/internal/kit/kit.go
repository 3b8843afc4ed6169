// Package kit makes the files that another engine needs to draw the standard sweep.
package kit

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/docs"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

//go:embed files/three/index.html files/three/capture.mjs files/three/package.json
var embedded embed.FS

// ErrDiffers means that a file of the kit is there already, with other contents.
var ErrDiffers = errors.New("already there, with other contents")

// Options say how a kit is written.
type Options struct {
	// Replace lets it overwrite files that differ. Otherwise one such file stops it from writing any.
	Replace bool
}

// Write puts the kit in a directory, and returns its files' slash-separated names. Other files there are left alone.
func Write(ctx context.Context, dir string, options Options) ([]string, error) {
	kit, err := contents(ctx)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(kit))
	var due, differing []string
	for _, name := range names {
		switch same, err := holds(filepath.Join(dir, name), kit[name]); {
		case errors.Is(err, fs.ErrNotExist):
			due = append(due, name)
		case err != nil:
			return nil, err
		case !same:
			due = append(due, name)
			differing = append(differing, name)
		}
	}
	if differing != nil && !options.Replace {
		return nil, fmt.Errorf("%s: %s: %w", dir, strings.Join(differing, ", "), ErrDiffers)
	}
	for _, name := range due {
		if err := files.Write(filepath.Join(dir, name), kit[name]); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// holds reports whether a file has exactly these contents.
func holds(path string, data []byte) (bool, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return false, files.Error(path, err)
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%s: it is in the way, and is not a plain file", path)
	case info.Size() != int64(len(data)):
		return false, nil
	}
	old, err := files.Read(path, int64(len(data)))
	return bytes.Equal(old, data), err
}

func contents(ctx context.Context) (map[string][]byte, error) {
	c := scene.Default()
	panorama, err := scene.LoadTexture(c.Env)
	if err != nil {
		return nil, err
	}
	expected, err := scene.Render(ctx, c)
	if err != nil {
		return nil, err
	}
	kit := map[string][]byte{"README.md": []byte(docs.Kit)}
	textures := map[string]*texture.Texture{
		"terrace.hdr": panorama, "terrace.exr": panorama, "expected.png": texture.FromImage(expected),
	}
	for name, t := range textures {
		if kit[name], err = texture.Encode(name, t); err != nil {
			return nil, err
		}
	}
	if kit["sweep.glb"], err = c.Sweep.GLB(); err != nil {
		return nil, err
	}
	return kit, fs.WalkDir(embedded, "files", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			kit[strings.TrimPrefix(path, "files/")], err = embedded.ReadFile(path)
		}
		return err
	})
}
