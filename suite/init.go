package suite

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/store"
)

//go:embed all:starter
var starter embed.FS

// Find returns the suite of a repository: testdata/regress if that is there, and otherwise testdata.
func Find(repository string) string {
	if info, err := os.Stat(home(repository)); err == nil && info.IsDir() {
		return home(repository)
	}
	return filepath.Dir(home(repository))
}

// home returns where Init puts a suite. It is not testdata itself, which may hold TOML files that are not cases.
func home(repository string) string { return filepath.Join(repository, "testdata", "regress") }

// Init starts a small suite, with its goldens, where Find will find it.
// It refuses if the repository has a suite already.
func Init(ctx context.Context, repository string) (Result, error) {
	dir := home(repository)
	isGolden := func(path string) bool { return strings.HasSuffix(path, goldenSuffix) }
	goldens, _ := store.List(ctx, filepath.Dir(dir), isGolden)
	if len(goldens) > 0 {
		return Result{}, fmt.Errorf("%s: there is a suite here already", Find(repository))
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return Result{}, files.Error(filepath.Dir(dir), err)
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return Result{}, files.Error(dir, err)
	}
	result, err := start(ctx, dir)
	if err != nil {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return result, err
}

func start(ctx context.Context, dir string) (Result, error) {
	cases, err := fs.Sub(starter, "starter")
	if err == nil {
		err = os.CopyFS(dir, cases)
	}
	if err != nil {
		return Result{}, err
	}
	result, err := Check(ctx, dir, Options{Update: true})
	if err != nil {
		return Result{}, err
	}
	return result, result.Err()
}
