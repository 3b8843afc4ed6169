package report

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/report/internal/outcome"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
	"github.com/regress/regress/texture"
)

// A gallery keeps pictures in a report's directory. Each is named for its contents,
// so that no case's name reaches the file system and no two collide.
type gallery struct{ dir string }

const galleryFolder = "pictures"

// keep copies a case's pictures, and makes the case name the copies.
func (g gallery) keep(ctx context.Context, c *suite.CaseResult) (page.Sources, error) {
	var failed error
	add := func(name string, data []byte, problem error) page.Source {
		var img image.Image
		var container string
		if problem == nil {
			img, container, problem = picture.Parse(name, data) // what is not a picture goes no further
		}
		if problem != nil {
			return page.Source{Problem: problem}
		}
		file := storedName(data, container)
		if err := files.Write(filepath.Join(g.dir, file), data); err != nil {
			failed = err
		}
		return page.Source{Picture: img, File: file}
	}
	move := func(file *string) (src page.Source) {
		if *file != "" {
			data, problem := readPicture(*file)
			src = add(*file, data, problem)
		}
		*file = src.File
		return src
	}
	all := page.Sources{Actual: move(&c.Actual), Redrawn: move(&c.Redrawn)}
	if c.Redrawn == "" && len(outcome.Causes(*c)) > 0 && len(c.Diagnosis.Settings) > 0 {
		data, problem := redraw(ctx, c.Diagnosis)
		all.Redrawn = add("our rendering", data, problem)
		c.Redrawn = all.Redrawn.File
	}
	c.Judgements = slices.Clone(c.Judgements)
	for i := range c.Judgements {
		if j := &c.Judgements[i]; c.Pruned || c.Status == suite.New && j.Against == suite.Golden {
			j.File = "" // whatever is there now is not what was judged
		}
		all.Stored = append(all.Stored, move(&c.Judgements[i].File))
	}
	return all, failed
}

// forget takes the pictures out of a case whose pictures are not kept.
func forget(c *suite.CaseResult) {
	c.Judgements = slices.Clone(c.Judgements)
	for _, file := range c.Files() {
		*file = ""
	}
}

func readPicture(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe would block
		return nil, fmt.Errorf("%s: it is not a file", path)
	}
	return files.Read(path, texture.MaxBytes)
}

func redraw(ctx context.Context, d *diagnose.Diagnosis) ([]byte, error) {
	img, err := d.Redraw(ctx)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = png.Encode(&data, img)
	return data.Bytes(), err
}

func storedName(data []byte, container string) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%s/%x%s", galleryFolder, sum[:16], extension(container))
}

func extension(container string) string {
	irregular := map[string]string{
		"Radiance HDR": ".hdr", "OpenEXR": ".exr", "JPEG": ".jpg", "Babylon environment": ".env",
	}
	if e, ok := irregular[container]; ok {
		return e
	}
	return "." + strings.ToLower(container)
}

// prune removes the pictures of earlier reports, and nothing else.
func (g gallery) prune(result suite.Result) error {
	used := map[string]bool{}
	for _, c := range result.Cases {
		for _, file := range c.Files() {
			used[path.Base(*file)] = true
		}
	}
	folder, ours := filepath.Join(g.dir, galleryFolder), regexp.MustCompile(`^[0-9a-f]{32}\.\w+$`)
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, e := range entries {
		if err == nil && ours.MatchString(e.Name()) && !used[e.Name()] {
			err = os.Remove(filepath.Join(folder, e.Name()))
		}
	}
	return files.Error(folder, err)
}
