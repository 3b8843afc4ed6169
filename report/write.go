package report

import (
	"context"
	"html"
	"io"
	"path/filepath"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/suite"
)

// Write puts a report in dir: index.html, result.json and summary.md.
func Write(ctx context.Context, dir string, result suite.Result) error {
	if err := files.Write(filepath.Join(dir, "index.html"), []byte("<!doctype html><meta charset=utf-8><title>regress</title><pre>"+html.EscapeString(Suite(result)))); err != nil {
		return err
	}
	if err := files.Stream(filepath.Join(dir, "result.json"), func(w io.Writer) error { return JSON(w, result) }); err != nil {
		return err
	}
	return files.Stream(filepath.Join(dir, "summary.md"), func(w io.Writer) error { return Markdown(w, result) })
}
