package golden

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/change"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/internal/shell"
	"github.com/regress/regress/internal/sound"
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
// A picture that [Load] read from OpenEXR, or as floats from PFM, TIFF or JPEG,
// has the golden NAME.exr, unless NAME.png is there.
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
	}
	if err := sound.Picture("the picture", img); err != nil {
		return nil, err
	}
	if size := img.Bounds().Size(); max(size.X, size.Y) > texture.MaxSize {
		return nil, fmt.Errorf("the picture is %d x %d, and the limit is %d a side", size.X, size.Y, texture.MaxSize)
	}
	update, err := updating()
	if err != nil {
		return nil, err
	}
	a, err := s.newAssertion(name, img)
	if err != nil {
		return nil, err
	}
	u := useOf(a.slot.Golden)
	u.Lock()
	defer u.Unlock()
	if u.file != a.slot.Golden {
		return nil, store.TwinError(a.slot.Golden, u.file)
	}
	return a.run(u.under(a.slot.Variant), update)
}

// An assertion is a picture, with where its goldens are and how it is judged.
type assertion struct {
	img   image.Image
	dir   string
	slot  store.Slot
	rules Rules
}

func (s *settings) newAssertion(name string, img image.Image) (a assertion, err error) {
	variant, err := store.ParseVariant(s.variant)
	if err != nil {
		return a, err
	}
	dir, err := filepath.Abs(s.dir) // go test runs in the package's directory, and its reader may not
	if err != nil {
		return a, err
	}
	extension := goldenExtension(filepath.Join(dir, name), img)
	name = strings.TrimSuffix(store.Spelled(dir, name+extension), extension)
	rules, err := s.policy.Rules(s.dir, name, Default)
	return assertion{img, dir, store.NewSlot(dir, name, filepath.Join(dir, name+extension), variant), rules}, err
}

func (a assertion) run(h *history, update bool) (notes []string, err error) {
	m, err := a.closest(a.slot)
	if err == nil && !m.Pass {
		err = store.CheckTwins(a.dir, a.slot.Name+filepath.Ext(a.slot.Golden))
	}
	notes = m.Warnings
	switch {
	case err != nil:
		return notes, err
	case m.Pass:
		prune, _ := switchedOn(pruneVariable) // Main reports a bad value
		h.needsOwn = h.needsOwn || !prune || !a.ownIsNeedless()
	case h.passed:
		return notes, fmt.Errorf("%s\nan earlier picture of this name passed: %s", a.failure(m),
			"give each its own name, or draw the same one every time")
	case update:
		note, err := a.update()
		if err != nil {
			return notes, err
		}
		notes, h.needsOwn = append(notes, note), true
	default:
		h.failed = true
		return notes, fmt.Errorf("%s\n%s", a.failure(m), a.keep(m.file))
	}
	h.passed = true
	if !h.failed {
		if err := a.slot.Clear(); err != nil {
			notes = append(notes, err.Error())
		}
	}
	return notes, nil
}

// A match is the verdict against one of a test's goldens.
type match struct {
	Verdict
	file string
	want image.Image // nil if there is no golden
}

// closest returns the first of a slot's goldens that passes, or else the one that comes nearest.
func (a assertion) closest(slot store.Slot) (best match, err error) {
	for i, file := range slot.Goldens() {
		m := match{file: file}
		m.want, err = picture.LoadRegular(file)
		if i == 0 && errors.Is(err, fs.ErrNotExist) {
			return match{Verdict: Fail("there is no golden yet", a.rules.Limits), file: file}, nil
		}
		if err != nil {
			return m, err
		}
		if m.Verdict, err = Judge(m.want, a.img, a.rules); err != nil || m.Pass {
			return m, err
		}
		if i == 0 || m.Margin < best.Margin {
			best = m
		}
	}
	return best, nil
}

// ownIsNeedless reports whether the variant has a golden, though the common one passes the picture.
func (a assertion) ownIsNeedless() bool {
	if !a.slot.HasOwn() {
		return false
	}
	m, err := a.closest(a.slot.Common())
	return err == nil && m.Pass
}

func (a assertion) save(path string) error { return Save(path, a.img) }

// update makes the picture pass, and says how.
func (a assertion) update() (string, error) {
	if a.ownIsNeedless() {
		return "deleted " + a.slot.Own() + ", because the common golden passes", a.slot.DropOwn()
	}
	file, err := a.slot.Update(a.save)
	return "wrote " + file, err
}

func (a assertion) failure(m match) string {
	return m.String() + causesOf(m.want, a.img, m.Verdict, a.rules) + failingRegions(m.Verdict)
}

// causesOf names what was done to a picture that failed. There is nothing to say if it has no golden.
func causesOf(want, got image.Image, v Verdict, rules Rules) (text string) {
	if want == nil {
		return ""
	}
	failure := change.Failure{
		Regions: v.FailingAreas(), Ignore: rules.Ignore, Shift: image.Point(v.Shift), Scores: v.Areas(),
		Layer: v.Layer, Packing: v.Packing,
	}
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
func (a assertion) keep(golden string) string {
	lines := []string{"golden:  " + golden}
	rules, _ := json.Marshal(a.rules) // they are plain numbers, and have been checked
	if err := a.slot.Keep(rules, a.save); err != nil {
		lines = append(lines, "the picture could not be kept: "+err.Error())
	} else {
		approval := shell.WithOperands(store.Approval(a.dir, a.slot.Variant), a.slot.Name)
		lines = append(lines, "picture: "+a.slot.Pending, "to accept it: "+shell.Command(approval...))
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
