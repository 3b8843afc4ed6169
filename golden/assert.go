package golden

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/regress/regress/internal/change"
	"github.com/regress/regress/internal/shell"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/texture"
)

// TB is the part of testing.TB that [Assert] needs.
type TB interface {
	Helper()
	Name() string
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

const updateVariable, pruneVariable = "REGRESS_UPDATE", "REGRESS_PRUNE"

// Assert judges img against testdata/golden/NAME.png, and reports whether it passed.
// An empty name is the test's own. Slashes make directories, and characters that
// do not suit a file are escaped as in a URL. It is safe in parallel tests.
// A picture that [Load] read from OpenEXR has the golden NAME.exr, unless NAME.png is there.
//
// A failure names its cause, such as flipped-y or srgb-encode-missing.
// A picture that fails, or has no golden, fails the test and is kept as
// NAME.pending.png for regress approve. It becomes the golden instead if
// REGRESS_UPDATE=1 is set, or the test binary has a flag -update that is.
func Assert(t TB, name string, img image.Image, options ...Option) bool {
	t.Helper()
	if name == "" {
		name = t.Name()
	}
	notes, err := newSettings(options).assert(store.Escape(name), img)
	for _, note := range notes {
		t.Logf("golden %q: %s", name, note)
	}
	if err != nil {
		t.Errorf("golden %q: %v", name, err)
	}
	return err == nil
}

func (s *settings) assert(name string, img image.Image) (notes []string, err error) {
	if isEmpty(img) {
		return nil, errors.New("the picture is nil or empty")
	} else if size := img.Bounds().Size(); max(size.X, size.Y) > texture.MaxSize {
		return nil, fmt.Errorf("the picture is %d x %d, and the limit is %d a side", size.X, size.Y, texture.MaxSize)
	}
	update, err := updating()
	if err != nil {
		return nil, err
	}
	rules, err := s.policy.Rules(s.dir, name, Default)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(s.dir) // go test runs in the package's directory, and its reader may not
	if err != nil {
		return nil, err
	}
	file := name + goldenExtension(filepath.Join(dir, name), img)
	slot := store.NewSlot(dir, name, filepath.Join(dir, file), "")
	u := useOf(slot.Golden)
	u.Lock()
	defer u.Unlock()
	if u.file != slot.Golden {
		return nil, store.TwinError(slot.Golden, u.file)
	}

	verdict := Fail("there is no golden yet", rules.Limits)
	want, err := Load(slot.Golden)
	if err == nil {
		verdict, err = Judge(want, img, rules)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err == nil && !verdict.Pass {
		err = store.CheckTwins(dir, file)
	}
	save := func(path string) error { return Save(path, img) }
	failure := func() string { return verdict.String() + causesOf(want, img, verdict, rules) + failingRegions(verdict) }
	switch notes = verdict.Warnings; {
	case err != nil:
		return notes, err
	case verdict.Pass:
	case u.passed:
		return notes, fmt.Errorf("%s\nan earlier picture of this name passed: %s", failure(),
			"give each its own name, or draw the same one every time")
	case update:
		if err := save(slot.Golden); err != nil {
			return notes, err
		}
		notes = append(notes, "wrote "+slot.Golden)
	default:
		u.failed = true
		return notes, fmt.Errorf("%s\n%s", failure(), keep(dir, slot, save))
	}
	if u.passed = true; !u.failed {
		if err := slot.Clear(); err != nil {
			notes = append(notes, err.Error())
		}
	}
	return notes, nil
}

// causesOf names what was done to a picture that failed. There is nothing to say if it has no golden.
func causesOf(want, got image.Image, v Verdict, rules Rules) (text string) {
	if want == nil {
		return ""
	}
	failure := change.Failure{Regions: v.FailingAreas(), Ignore: rules.Ignore, Layer: v.Layer, Packing: v.Packing}
	for _, c := range failure.Explain(want, got) {
		text += "\ncause: " + string(c.Name)
		if c.Detail != "" {
			text += " (" + c.Detail + ")"
		}
		text += "\n  evidence: " + c.Evidence + "\n  fix: " + c.Fix()
	}
	return text
}

func failingRegions(v Verdict) (text string) {
	const shown = 3
	if failing := v.Failing(); failing > 0 {
		text = fmt.Sprintf("\n%d of %d regions fail; the worst, as X,Y,WxH:", failing, len(v.Regions))
		for _, r := range v.Worst(min(shown, failing)) {
			text += "\n  " + r.String()
		}
	}
	return text
}

// keep makes the picture pending, and says what to do about it.
func keep(dir string, slot store.Slot, save func(path string) error) string {
	lines := []string{"golden:  " + slot.Golden}
	if err := slot.Keep(nil, save); err != nil {
		lines = append(lines, "the picture could not be kept: "+err.Error())
	} else {
		approval := shell.WithOperands(store.Approval(dir, ""), slot.Name)
		lines = append(lines, "picture: "+slot.Pending, "to accept it: "+shell.Command(approval...))
	}
	lines = append(lines, "to accept all: "+shell.Current().SwitchedOn(updateVariable, "go", "test", "./..."))
	return strings.Join(lines, "\n")
}

// updating looks for a flag that the test binary has already. Registering one
// would panic beside any other library that does the same.
func updating() (bool, error) {
	on, err := switchedOn(updateVariable)
	return on || flagValue("update") == "true", err
}

func flagValue(name string) string {
	if f := flag.Lookup(name); f != nil {
		return f.Value.String()
	}
	return ""
}

func switchedOn(variable string) (bool, error) {
	text := strings.TrimSpace(os.Getenv(variable))
	on, err := strconv.ParseBool(text)
	if err != nil && text != "" {
		return false, fmt.Errorf("%s is %q: want 1 or 0", variable, text)
	}
	return on, nil
}

// A use is what this process has done with one golden.
type use struct {
	sync.Mutex
	file           string
	passed, failed bool
}

// uses holds a *use under the folded path of each golden.
var uses sync.Map

func useOf(file string) *use {
	u, _ := uses.LoadOrStore(store.Fold(file), &use{file: file})
	return u.(*use)
}
