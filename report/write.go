package report

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/output"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
)

// Write puts a report in dir: index.html, which needs no other file, summary.md,
// and result.json with the pictures that it names, for suite.Merge. A picture
// that cannot be read is not an error: the page says why it is not there.
// It writes nothing if a file of one of those names is not from a report.
func Write(ctx context.Context, dir string, result suite.Result) error {
	return write(ctx, dir, result, page.Budget{Exact: 24 << 20, Reduced: 40 << 20})
}

func write(ctx context.Context, dir string, result suite.Result, b page.Budget) error {
	if err := output.Check(nil, output.Report(dir)...); err != nil {
		return err
	}
	kept, g := result, gallery{dir}
	kept.Cases, kept.Groups = slices.Clone(result.Cases), suite.GroupByCause(result.Cases)
	err := files.Stream(filepath.Join(dir, "index.html"), func(w io.Writer) error {
		return writePage(ctx, w, &kept, g, b)
	})
	if err == nil {
		err = files.Stream(filepath.Join(dir, output.ResultFile), func(w io.Writer) error { return JSON(w, kept) })
	}
	if err == nil {
		err = files.Stream(filepath.Join(dir, "summary.md"), func(w io.Writer) error { return Markdown(w, result) })
	}
	if err == nil {
		err = g.prune(kept)
	}
	return err
}
