package store

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/internal/files"
)

// OutputMark is the name of an empty file that says that regress drew the pictures in its directory for a report.
const OutputMark = ".regress-output"

var pictureExtensions = []string{
	".png", ".jpg", ".jpeg", ".exr", ".hdr", ".ktx", ".ktx2", ".dds", ".pvr", ".astc",
	".bmp", ".gif", ".tga", ".tif", ".tiff", ".webp", ".ppm", ".pgm", ".pbm", ".pnm", ".pam", ".pfm",
}

// HasPictureExtension reports whether a file is named as a picture is.
func HasPictureExtension(path string) bool {
	return slices.Contains(pictureExtensions, strings.ToLower(filepath.Ext(path)))
}

// IsTest reports whether a file is a picture, and neither a pending one nor a report's copy of one.
func IsTest(path string) bool {
	return HasPictureExtension(path) && !IsPending(path) && !isInReport(path)
}

var reportPicture = regexp.MustCompile(`^[0-9a-f]{32}\.\w+$`)

// isInReport knows a report by its layout, which holds for the reports of every version.
func isInReport(path string) bool {
	gallery := filepath.Dir(path)
	return filepath.Base(gallery) == "pictures" && reportPicture.MatchString(filepath.Base(path)) &&
		(exists(filepath.Join(gallery, "..", "result.json")) || exists(filepath.Join(gallery, "..", "index.html")))
}

// A Search finds files in a directory and below. It leaves out hidden directories,
// links to directories, those with an OutputMark, and the ._ files of macOS.
type Search struct {
	Wanted  func(path string) bool
	Skip    []string // directories
	Variant Variant  // its goldens are found too, each at the place of the common one
}

// A Listing is what a Search found, relative to its directory and with slashes.
type Listing struct {
	Files []string
	Links []string // to directories, or to nothing: they were not entered
}

// List returns the files that a plain Search finds.
func List(ctx context.Context, dir string, wanted func(path string) bool) ([]string, error) {
	listing, err := Search{Wanted: wanted}.In(ctx, dir)
	return listing.Files, err
}

// In searches a directory.
func (s Search) In(ctx context.Context, dir string) (found Listing, err error) {
	root := filepath.Clean(dir) + string(filepath.Separator) // so that a link to a directory is entered
	add := func(list *[]string, path string) {
		file, _ := filepath.Rel(root, path) // it is below the root
		*list = append(*list, filepath.ToSlash(file))
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return files.Error(filepath.Clean(path), err)
		}
		switch {
		case entry.Name() == variantsFolder:
			for _, common := range s.onlyOfVariant(path) {
				add(&found.Files, common)
			}
		case entry.IsDir():
		case s.wants(path):
			add(&found.Files, path)
		case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && !s.skips(path): // a junction is irregular
			if info, err := os.Stat(path); err != nil || info.IsDir() {
				add(&found.Links, path)
			}
		}
		if entry.IsDir() && s.skips(path) {
			return fs.SkipDir
		}
		return ctx.Err()
	})
	return found, err
}

func (s Search) wants(path string) bool {
	return !strings.HasPrefix(filepath.Base(path), "._") && s.Wanted(path)
}

func (s Search) skips(dir string) bool {
	return strings.HasPrefix(filepath.Base(dir), ".") || exists(filepath.Join(dir, OutputMark)) ||
		slices.ContainsFunc(s.Skip, func(other string) bool { return other != "" && samePath(dir, other) })
}

// onlyOfVariant returns the common goldens that are not there, for the tests that the variant has a golden of.
func (s Search) onlyOfVariant(variants string) (absent []string) {
	if s.Variant == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(variants, s.Variant.folder())) // it may have none here
	for _, entry := range entries {
		common := filepath.Join(variants, "..", entry.Name())
		if !entry.IsDir() && s.wants(common) && !exists(common) {
			absent = append(absent, common)
		}
	}
	return absent
}

// HasVariants reports whether a directory holds what only that of goldens does.
func HasVariants(dir string) bool {
	return exists(filepath.Join(dir, variantsFolder)) || exists(filepath.Join(dir, acceptedFolder))
}
