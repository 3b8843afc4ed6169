package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"image"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
)

// A judge gives a pending picture its verdict and its cause again, since a run keeps only the picture.
type judge struct {
	policy   *golden.Policy // for a picture whose run left no rules
	examiner *diagnose.Examiner
}

// keptRegions is how many of a picture's worst tiles the page is told of, as in a result.
const keptRegions = 16

func (g *judge) entry(ctx context.Context, slot store.Slot, p *pair) page.Entry {
	c := suite.CaseResult{Name: nameOf(slot), Status: suite.Changed, Actual: slot.Pending}
	j := suite.Judgement{Against: suite.Golden, File: slot.Judged()}
	if slot.HasOwn() {
		j.Variant = string(slot.Variant)
	}
	var sizes *page.Sizes
	rules, err := g.rulesOf(slot)
	err = cmp.Or(err, p.actual.Problem)
	if err == nil && errors.Is(p.stored.Problem, fs.ErrNotExist) {
		c.Status, j.Verdict = suite.New, golden.Fail("there is no golden yet", rules.Limits)
	} else if err = cmp.Or(err, p.stored.Problem); err == nil {
		want, got := p.stored.Picture, p.actual.Picture
		sizes = page.UnequalSizes(want.Bounds().Size(), got.Bounds().Size())
		c.Diagnosis, err = g.compare(ctx, &j, want, got, rules)
	}
	if err != nil {
		c.Status, j.Verdict = suite.Broken, golden.Fail(err.Error(), rules.Limits)
	}
	j.Packing = rules.Packing // so that even a new picture is shown as light
	c.Judgements = []suite.Judgement{j}
	entry := page.NewEntry(c)
	entry.Sizes = sizes
	return entry
}

// compare fills in a judgement, and returns the cause of the difference.
func (g *judge) compare(
	ctx context.Context, j *suite.Judgement, want, got image.Image, rules golden.Rules,
) (*diagnose.Diagnosis, error) {
	verdict, err := golden.Judge(want, got, rules)
	if err == nil && verdict.Pass { // it failed its run, whose limits were therefore tighter
		warning := "it passes " + verdict.Limits.String() + ", so its run had other limits. Every difference is shown"
		rules.Limits = golden.Exact.Limits()
		verdict, err = golden.Judge(want, got, rules)
		verdict.Warnings = append(verdict.Warnings, warning)
	}
	if err != nil {
		return nil, err
	}
	j.Verdict = verdict
	for _, r := range rules.Ignore {
		j.Ignored = append(j.Ignored, suite.Area{X: r.Min.X, Y: r.Min.Y, Width: r.Dx(), Height: r.Dy()})
	}
	if rules.Grid.X == nil {
		j.Tiles, j.FailingTiles = len(verdict.Regions), verdict.Failing()
		j.Regions = verdict.Worst(max(1, min(j.FailingTiles, keptRegions)))
	}
	if verdict.Problem == "" && g.examiner.Recognizes(want) {
		// If the search finds nothing, or cannot be made, the two pictures still show a cause.
		if sweep, err := g.examiner.DiagnoseChange(ctx, want, got); err == nil && namesAFault(sweep) {
			return sweep, nil
		}
	}
	return diagnose.AnyPicture(want, got, verdict, rules.Ignore...), nil
}

func namesAFault(d *diagnose.Diagnosis) bool {
	return slices.ContainsFunc(d.Faults, func(c diagnose.Cause) bool { return c.Name != diagnose.Unknown })
}

// rulesOf returns the rules in a picture's note, or else those that the policy gives its test.
func (g *judge) rulesOf(slot store.Slot) (rules golden.Rules, err error) {
	var note struct{ Rules string }
	text, _ := os.ReadFile(slot.Pending + ".json") // without it the picture cannot be decided on, which says so
	if json.Unmarshal(text, &note) == nil && note.Rules != "" {
		err = json.Unmarshal([]byte(note.Rules), &rules)
		return rules, err
	}
	test, isCase := strings.CutSuffix(slot.Golden, store.GoldenMark+".png")
	level := golden.Exact // as in regress check
	if !isCase {
		test, level = strings.TrimSuffix(test, ".png"), golden.Default
	}
	dir, name := splitTest(test, slot.Name)
	return g.policy.Rules(dir, name, level)
}

// splitTest parts a golden's path, less its extension, into the goldens' directory and the test's name.
// That name is the end which the path shares with the pending picture's.
func splitTest(test, pendingName string) (dir, name string) {
	dir, name = filepath.Dir(test), filepath.Base(test)
	for folder := path.Dir(pendingName); folder != "." && path.Base(folder) == filepath.Base(dir); {
		dir, name, folder = filepath.Dir(dir), path.Join(path.Base(folder), name), path.Dir(folder)
	}
	return dir, name
}
