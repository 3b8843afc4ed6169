package suite

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
)

// Check draws and judges the case file at path, or every one in that directory and
// below. The golden of NAME.toml is NAME.golden.png beside it, and must match exactly
// unless the policy says otherwise. A picture drawn under an override is never pending.
func Check(ctx context.Context, path string, options Options) (Result, error) {
	s, err := options.load(ctx, path, golden.Exact)
	if err != nil {
		return Result{}, err
	}
	entries := slices.DeleteFunc(s.entries, func(e entry) bool { return !options.Shard.Has(e.name) })
	const atOnce = 4 // a case uses every thread for most of its time
	usages := make([]usage, len(entries))
	cases, err := each(ctx, len(entries), atOnce, func(i int) (c CaseResult, err error) {
		if c, usages[i], err = options.check(ctx, entries[i]); err != nil {
			err = fmt.Errorf("case %s: %w", entries[i].name, err)
		}
		return c, err
	})
	if err == nil {
		err = options.explainCases(ctx, entries, cases)
	}
	if err != nil {
		return Result{}, err
	}
	for _, name := range s.unused {
		if options.Shard.Has(name) {
			slot := options.slot(s, name)
			cases, usages = append(cases, unusedCase(slot)), append(usages, usage{slot: slot, unused: true})
		}
	}
	warnings, err := options.prune(cases, usages, "")
	if err != nil {
		return Result{}, err
	}
	overridden, pendingDir := len(options.Overrides) > 0, options.pendingDir(s)
	if overridden {
		pendingDir = ""
	}
	if s.whole {
		undropped := options.dropStale(ctx, pendingDir, usages, func(waiting store.Slot) store.Slot {
			return options.slot(s, waiting.Name)
		})
		warnings = slices.Concat(skippedLinks(s.dir, s.links), options.Policy.Warnings(s.dir), warnings, undropped)
	}
	result := options.conclude(cases, pendingDir, warnings)
	result.Overridden = overridden
	return result, nil
}

func draw(ctx context.Context, renderer *scene.Renderer, c scene.Case) (image.Image, []sampler.Finding, error) {
	frame, err := renderer.Prepare(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	picture, err := frame.Picture(ctx)
	return picture, frame.Findings, err
}

// on returns the target with the regions that suit a case's picture.
func (t target) on(c scene.Case, picture image.Image) target {
	if c.IsSweep() {
		size := picture.Bounds().Size()
		t.rules.Grid = c.Sweep.Cells(scene.Size{Width: size.X, Height: size.Y})
	}
	return t
}

// severity orders the statuses that a case's judgements can have. The case takes the last.
var severity = []Status{Passed, Updated, Changed, New, Broken}

func (o *Options) check(ctx context.Context, e entry) (CaseResult, usage, error) {
	picture, findings, err := draw(ctx, o.Renderer, e.scene)
	if err != nil {
		return CaseResult{}, usage{}, err
	}
	c := CaseResult{Name: e.name, Pass: true, Status: Passed, Findings: findings}
	if e.scene.IsSweep() {
		sweep := e.scene.Sweep
		for column := range sweep.Columns {
			c.Roughness = append(c.Roughness, sweep.ColumnRoughness(column))
		}
		for row := range sweep.Rows {
			c.Metallic = append(c.Metallic, sweep.RowMetallic(row))
		}
	}
	save := func(path string) error { return golden.Save(path, picture) }
	var used usage
	for _, t := range e.targets {
		t = t.on(e.scene, picture)
		want, err := loadFound(t.file)
		m := o.match(t, want, err, picture)
		if t.against == Golden {
			used = m.usage(t.slot)
			c.Actual, c.NotKept = o.settleCase(&m, t, save)
		}
		if m.status == Changed && c.Diagnosis == nil {
			c.Diagnosis = diagnose.AnyPicture(m.want, picture, m.Verdict, t.rules.Ignore...)
		}
		if slices.Index(severity, m.status) > slices.Index(severity, c.Status) {
			c.Status = m.status
		}
		c.Judgements, c.Pass = append(c.Judgements, m.Judgement), c.Pass && m.Pass
	}
	if !c.Pass && c.Actual == "" && o.Artifacts != "" {
		dir := filepath.Join(o.Artifacts, "actual")
		c.Actual = filepath.Join(dir, filepath.FromSlash(e.name)+".png")
		err = cmp.Or(files.Write(filepath.Join(dir, store.OutputMark), nil), save(c.Actual))
	}
	return c, used, err
}

// settleCase is settle for a case, and also returns the file that holds its picture, if one does.
func (o *Options) settleCase(m *match, t target, save func(path string) error) (actual string, notKept bool) {
	needless := m.common != nil
	if len(o.Overrides) == 0 {
		notKept = o.settle(m, t, save)
		if m.isStale() && !notKept {
			return t.slot.Pending, false
		}
	}
	if m.Updated && !needless || m.Pass && m.Pixels == 0 && m.Ignored == nil {
		return m.File, notKept
	}
	return "", notKept
}
