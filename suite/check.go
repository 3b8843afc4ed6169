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
	pendingDir := cmp.Or(options.Pending, s.dir)
	entries := slices.DeleteFunc(s.entries, func(e entry) bool { return !options.Shard.Has(e.name) })
	const atOnce = 4 // a case uses every thread for most of its time
	cases, err := each(ctx, len(entries), atOnce, func(i int) (CaseResult, error) {
		c, err := options.check(ctx, entries[i], pendingDir)
		if err != nil {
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
			c, err := options.unused(store.NewSlot(pendingDir, name, s.golden(name), ""))
			if err != nil {
				return Result{}, err
			}
			cases = append(cases, c)
		}
	}
	result := options.conclude(cases)
	if result.Overridden = len(options.Overrides) > 0; !result.Overridden {
		result.Approve = store.Approval(pendingDir, "")
	}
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
	if size := picture.Bounds().Size(); c.IsSweep() {
		t.rules.Grid = c.Sweep.Cells(scene.Size{Width: size.X, Height: size.Y})
	}
	return t
}

// severity orders the statuses that a case's judgements can have. The case takes the last.
var severity = []Status{Passed, Updated, Changed, New, Broken}

func (o *Options) check(ctx context.Context, e entry, pendingDir string) (CaseResult, error) {
	picture, findings, err := draw(ctx, o.Renderer, e.scene)
	if err != nil {
		return CaseResult{}, err
	}
	c := CaseResult{Name: e.name, Pass: true, Status: Passed, Findings: findings}
	if sweep := e.scene.Sweep; e.scene.IsSweep() {
		for column := range sweep.Columns {
			c.Roughness = append(c.Roughness, sweep.ColumnRoughness(column))
		}
		for row := range sweep.Rows {
			c.Metallic = append(c.Metallic, sweep.RowMetallic(row))
		}
	}
	save := func(path string) error { return golden.Save(path, picture) }
	for _, t := range e.targets {
		want, err := golden.Load(t.file)
		j, status := t.on(e.scene, picture).judge(want, err, picture)
		if t.against == Golden && len(o.Overrides) == 0 {
			slot, pending := store.NewSlot(pendingDir, e.name, t.file, ""), false
			if status, pending = o.settle(&j, status, slot, save); pending {
				c.Actual = slot.Pending
			}
		}
		if t.against == Golden && (j.Updated || j.Pass && j.Pixels == 0 && j.Ignored == nil) {
			c.Actual = t.file
		}
		if status == Changed && c.Diagnosis == nil {
			c.Diagnosis = diagnose.AnyPicture(want, picture, j.Verdict, t.rules.Ignore...)
		}
		if slices.Index(severity, status) > slices.Index(severity, c.Status) {
			c.Status = status
		}
		c.Judgements, c.Pass = append(c.Judgements, j), c.Pass && j.Pass
	}
	if !c.Pass && c.Actual == "" && o.Artifacts != "" {
		c.Actual = filepath.Join(o.Artifacts, "actual", filepath.FromSlash(e.name)+".png")
		return c, save(c.Actual)
	}
	return c, nil
}
