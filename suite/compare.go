package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/metric"
)

// Compare judges the pictures in one directory and below against those of the
// same path in another, in parallel. Their level is golden.Default unless the policy
// says otherwise. A picture that cannot be read makes only its own case Broken.
func Compare(ctx context.Context, goldenDir, actualDir string, options Options) (Result, error) {
	if err := options.ready(); err != nil {
		return Result{}, err
	}
	if options.FLIPMap != "" {
		return Result{}, errors.New("a FLIP map is for two pictures, not two directories")
	}
	f, err := options.listFolders(ctx, goldenDir, actualDir)
	if err != nil {
		return Result{}, err
	}
	pairs, err := options.pairs(f)
	if err != nil {
		return Result{}, err
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return !options.Shard.Has(p.name) })
	const atOnce = 16
	usages := make([]usage, len(pairs))
	cases, err := each(ctx, len(pairs), atOnce, func(i int) (c CaseResult, _ error) {
		c, usages[i] = options.compare(&pairs[i])
		return c, nil
	})
	if err == nil {
		err = options.explainPairs(ctx, pairs, cases)
	}
	if err != nil {
		return Result{}, err
	}
	unpruned, err := options.prune(cases, usages, f.whyFoldersCannotPrune(pairs))
	if err != nil {
		return Result{}, err
	}
	undropped := options.dropStale(ctx, options.Pending, usages, func(s store.Slot) store.Slot {
		s.Golden = filepath.Join(goldenDir, filepath.Dir(s.Name), filepath.Base(s.Golden))
		return s
	})
	warnings := slices.Concat(f.warnings(), options.Policy.Warnings(goldenDir, actualDir), unpruned, undropped)
	return options.conclude(cases, options.Pending, warnings), nil
}

// ComparePair is Compare for two files. The judgement keeps all its regions.
// An absent golden is an error, unless the options say where a new picture goes.
func ComparePair(ctx context.Context, goldenFile, actualFile string, options Options) (Result, error) {
	if err := options.ready(); err != nil {
		return Result{}, err
	}
	if options.Shard.Count > 1 || options.Prune {
		return Result{}, errors.New("shards and pruning are for two directories, not two pictures")
	}
	p := pair{name: pictureName(filepath.Base(goldenFile)), actual: actualFile, hasActual: true, named: true}
	slot := store.NewSlot(options.Pending, p.name, goldenFile, options.variant())
	if err := options.checkPair(slot.Judged(), actualFile); err != nil {
		return Result{}, err
	}
	rules, err := options.Policy.Rules(filepath.Dir(goldenFile), p.name, golden.Default)
	if err != nil {
		return Result{}, err
	}
	p.target = goldenTarget(slot, rules)
	c, _ := options.compare(&p)
	cases := []CaseResult{c}
	err = options.explainPairs(ctx, []pair{p}, cases)
	result := options.conclude(cases, options.Pending, nil)
	return result, cmp.Or(err, result.Err(), ctx.Err())
}

// checkPair refuses a golden that is not there and cannot be made, or a picture that could not take its place.
func (o *Options) checkPair(goldenFile, actualFile string) error {
	if !o.Update && o.Pending == "" {
		_, err := os.Stat(goldenFile)
		return files.Error(goldenFile, err)
	}
	sameKind := strings.EqualFold(filepath.Ext(goldenFile), filepath.Ext(actualFile))
	if info, err := os.Stat(actualFile); err == nil && !(info.Mode().IsRegular() && sameKind) {
		return fmt.Errorf("%s: only a file with the same extension can replace %s", actualFile, goldenFile)
	}
	return nil
}

func (o *Options) compare(p *pair) (CaseResult, usage) {
	c := CaseResult{Name: p.name}
	var m match
	switch {
	case !p.hasActual && o.Partial:
		return unusedCase(p.slot), usage{slot: p.slot, unused: true}
	case !p.hasActual:
		m = match{Judgement: p.unscored("there is a golden, but no picture at " + p.actual), status: Missing}
	case p.twin != "" && !p.hasGolden:
		m = p.broken(store.TwinError(p.name, p.twin))
	default:
		c.Actual = p.actual
		m, c.Diagnosis = o.judgePair(p)
	}
	used := m.usage(p.slot)
	used.unused = !p.hasActual
	c.NotKept = o.settle(&m, p.target, func(path string) error { return store.Copy(path, p.actual) })
	c.Pass, c.Status, c.Judgements = m.Pass, m.status, []Judgement{m.Judgement}
	return c, used
}

func (t target) broken(err error) match {
	return match{Judgement: t.unscored(err.Error()), status: Broken}
}

// loadFound reads a picture that the user did not name. If it is a pipe, nobody may ever write to it.
func loadFound(path string) (image.Image, error) { return picture.LoadRegular(path) }

func (p *pair) load() (want, got image.Image, wantErr, gotErr error) {
	load := loadFound
	if p.named {
		load = golden.Load
	}
	loadWanted := func() { want, wantErr = load(p.file) }
	loadActual := func() { got, gotErr = load(p.actual) }
	const hugeFile = 256 << 20
	if info, err := os.Stat(p.actual); err == nil && info.Size() > hugeFile {
		// One after the other, so that only one file's bytes are in memory at a time.
		loadWanted()
		debug.FreeOSMemory()
		loadActual()
	} else {
		parallel.Both(loadWanted, loadActual)
	}
	return want, got, wantErr, gotErr
}

// reclaim frees what the last step of work on a huge picture left, for the next to use.
// Left to itself, the collector would first let the heap double.
func reclaim(img image.Image) {
	const huge = 16 << 20 // pixels
	if size := img.Bounds().Size(); size.X*size.Y >= huge {
		debug.FreeOSMemory()
	}
}

func (o *Options) judgePair(p *pair) (match, *diagnose.Diagnosis) {
	want, got, wantErr, err := p.load()
	if err != nil {
		return p.broken(err), nil
	}
	reclaim(got)
	m := o.match(p.target, want, wantErr, got)
	reclaim(got)
	p.file = m.File // for the diagnosis
	p.isSweep = m.status == Changed && o.Diagnose > 0 && o.Examiner.Recognizes(m.want)
	if m.Pass && m.Pixels == 0 && !p.sameFolder && store.SameFile(p.file, p.actual) {
		m.Warnings = append(m.Warnings, "the golden and the picture are one file, so this test cannot fail")
	}
	if (o.FLIP || o.FLIPMap != "") && m.Problem == "" {
		want, got := picture.Judged(m.want, got, m.Layer, m.Packing)
		mean, errorMap, err := metric.FLIP(want, got, p.rules.Ignore...)
		if err == nil && o.FLIPMap != "" {
			err = golden.Save(o.FLIPMap, errorMap)
		}
		if err != nil {
			return p.broken(err), nil
		}
		m.FLIP = &mean
	}
	if m.status != Changed || o.Update {
		return m, nil
	}
	return m, diagnose.AnyPicture(m.want, got, m.Verdict, p.rules.Ignore...)
}
