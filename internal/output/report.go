package output

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/store"
)

// The folders in a report: the pictures that it shows, and those that check drew for it.
const galleryFolder, drawnFolder = "pictures", "actual"

// ResultFile is the name of the result in a report's folder.
const ResultFile = "result.json"

// Report returns the files of a report's folder, or none if that is empty.
func Report(dir string) []File {
	if dir == "" {
		return nil
	}
	return []File{
		{filepath.Join(dir, "index.html"), Page},
		{filepath.Join(dir, ResultFile), Result},
		{filepath.Join(dir, "summary.md"), Markdown},
	}
}

// CheckReportFolder refuses a report that would mix with the tests in some folders. One may have
// a folder of its own among them, which a run passes over. So that folder must hold no test.
func CheckReportFolder(dir string, testDirs ...string) error {
	if dir == "" {
		return nil
	}
	for _, tests := range testDirs {
		mixed := same(dir, tests) || within(filepath.Join(dir, galleryFolder), tests) ||
			within(tests, dir) && holdsTests(dir)
		if mixed {
			return fmt.Errorf("%s: a report here would mix with the tests in %s: give it a folder of its own",
				dir, tests)
		}
	}
	return nil
}

// CheckDrawn refuses a report's folder that has someone else's picture where a check of cases draws its own.
func CheckDrawn(dir string) error {
	if dir == "" {
		return nil
	}
	for _, path := range filesBelow(filepath.Join(dir, drawnFolder)) {
		if filepath.Ext(path) != ".png" {
			continue
		}
		if err := Check(nil, File{path, Picture}); err != nil {
			return err
		}
	}
	return nil
}

func holdsTests(reportDir string) bool {
	return slices.ContainsFunc(filesBelow(reportDir), func(path string) bool {
		way, _ := filepath.Rel(reportDir, path)
		top, _, _ := strings.Cut(filepath.ToSlash(way), "/")
		return couldBeTest(path) && !store.IsPending(path) && top != galleryFolder && top != drawnFolder
	})
}

// filesBelow leaves out what it cannot list, which the run itself will report.
func filesBelow(dir string) (found []string) {
	filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found = append(found, path)
		}
		return nil
	})
	return found
}

// couldBeTest reports whether a file is named as a picture, a case or a config file is.
func couldBeTest(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".toml") || store.HasPictureExtension(path)
}
