package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/metric"
)

// A pair is a golden and the picture to judge against it. Either file may be absent.
type pair struct {
	target
	name, actual         string
	hasGolden, hasActual bool
	twin                 string // another pair that this one must not be confused with
	isSweep              bool   // it has changed, and the sweep fills its golden
}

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
	pairs, err := options.pairs(ctx, goldenDir, actualDir)
	if err != nil {
		return Result{}, err
	}
	const atOnce = 16
	cases, err := each(ctx, len(pairs), atOnce, func(i int) (CaseResult, error) { return options.compare(&pairs[i]) })
	if err == nil {
		err = options.explainPairs(ctx, pairs, cases)
	}
	if err != nil {
		return Result{}, err
	}
	return options.concludePairs(cases), nil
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
	p := pair{target: target{against: Golden, file: goldenFile}, name: pictureName(filepath.Base(goldenFile)), actual: actualFile, hasActual: true}
	var err error
	if !options.Update && options.Pending == "" {
		_, err = os.Stat(goldenFile)
		err = files.Error(goldenFile, err)
	} else if info, statErr := os.Stat(actualFile); statErr == nil && (!info.Mode().IsRegular() || !strings.EqualFold(filepath.Ext(goldenFile), filepath.Ext(actualFile))) {
		err = fmt.Errorf("%s: only a file with the same extension can replace %s", actualFile, goldenFile)
	}
	if err == nil {
		p.rules, err = options.Policy.Rules(filepath.Dir(goldenFile), p.name, golden.Default)
	}
	if err != nil {
		return Result{}, err
	}
	c, err := options.compare(&p)
	cases := []CaseResult{c}
	if err == nil {
		err = options.explainPairs(ctx, []pair{p}, cases)
	}
	result := options.concludePairs(cases)
	return result, cmp.Or(err, result.Err(), ctx.Err())
}

func (o *Options) concludePairs(cases []CaseResult) Result {
	result := o.conclude(cases)
	if o.Pending != "" {
		result.Approve = store.Approval(o.Pending, "")
	}
	return result
}

// pictureName drops the extension .png. Any other stays, so that a.png and a.exr are two tests.
func pictureName(file string) string { return cmp.Or(strings.TrimSuffix(file, ".png"), file) }

var pictureExtensions = []string{".png", ".jpg", ".jpeg", ".exr", ".hdr", ".ktx", ".ktx2", ".dds", ".pvr", ".astc",
	".bmp", ".gif", ".ppm", ".tga", ".tif", ".tiff", ".webp"} // these cannot be read, which is better said than passed over

func isPicture(path string) bool {
	return slices.Contains(pictureExtensions, strings.ToLower(filepath.Ext(path))) && !store.IsPending(path)
}

// pairs returns those of the shard.
func (o *Options) pairs(ctx context.Context, goldenDir, actualDir string) (pairs []pair, err error) {
	goldens, err := store.List(ctx, goldenDir, isPicture, actualDir, o.Artifacts)
	if err != nil {
		return nil, err
	}
	actuals, err := store.List(ctx, actualDir, isPicture, goldenDir, o.Artifacts)
	if err != nil {
		return nil, err
	}
	if len(actuals) == 0 && (len(goldens) == 0 || o.Partial || o.Prune) {
		return nil, fmt.Errorf("%s: there are no pictures here to compare", actualDir)
	}
	byFile, namesakes := map[string]pair{}, map[string][]string{}
	for i, file := range slices.Concat(goldens, actuals) {
		p, seen := byFile[file]
		if !seen {
			p = pair{target: target{against: Golden, file: filepath.Join(goldenDir, file)}, name: pictureName(file), actual: filepath.Join(actualDir, file)}
			for _, key := range []string{"file " + store.Fold(file), "name " + p.name} {
				namesakes[key] = append(namesakes[key], file)
			}
		}
		p.hasGolden, p.hasActual = p.hasGolden || i < len(goldens), i >= len(goldens)
		byFile[file] = p
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		p := byFile[file]
		if same := namesakes["name "+p.name]; len(same) > 1 {
			return nil, fmt.Errorf("%s and %s would both be named %s: rename one", same[0], same[1], p.name)
		}
		for _, other := range namesakes["file "+store.Fold(file)] {
			if other != file {
				p.twin = byFile[other].name
			}
		}
		if p.rules, err = o.Policy.Rules(goldenDir, p.name, golden.Default); err != nil {
			return nil, err
		}
		if o.Shard.Has(p.name) {
			pairs = append(pairs, p)
		}
	}
	return pairs, nil
}

func (o *Options) compare(p *pair) (CaseResult, error) {
	slot := store.Slot{Name: p.name, Golden: p.file}
	if o.Pending != "" {
		slot = store.NewSlot(o.Pending, p.name, p.file, "")
	}
	c := CaseResult{Name: p.name}
	var j Judgement
	switch {
	case !p.hasActual && (o.Partial || o.Prune):
		return o.unused(slot)
	case !p.hasActual:
		j, c.Status = p.unscored("there is a golden, but no picture at "+p.actual), Missing
	case p.twin != "" && !p.hasGolden:
		j, c.Status = p.unscored(store.TwinError(p.name, p.twin).Error()), Broken
	default:
		c.Actual = p.actual
		j, c.Status, c.Diagnosis = o.judgePair(p)
	}
	c.Status, _ = o.settle(&j, c.Status, slot, func(path string) error { return store.Copy(path, p.actual) })
	c.Pass, c.Judgements = j.Pass, []Judgement{j}
	return c, nil
}

func (p *pair) load() (want, got image.Image, wantErr, gotErr error) {
	var loading sync.WaitGroup
	loading.Go(func() { want, wantErr = golden.Load(p.file) })
	got, gotErr = golden.Load(p.actual)
	loading.Wait()
	return want, got, wantErr, gotErr
}

func (o *Options) judgePair(p *pair) (Judgement, Status, *diagnose.Diagnosis) {
	want, got, wantErr, err := p.load()
	if err != nil {
		return p.unscored(err.Error()), Broken, nil
	}
	j, status := p.judge(want, wantErr, got)
	p.isSweep = status == Changed && o.Diagnose > 0 && o.Examiner.Recognizes(want)
	if (o.FLIP || o.FLIPMap != "") && j.Problem == "" {
		want, got := picture.Judged(want, got, j.Layer, j.Packing)
		mean, errorMap, err := metric.FLIP(want, got, p.rules.Ignore...)
		if err == nil && o.FLIPMap != "" {
			err = golden.Save(o.FLIPMap, errorMap)
		}
		if err != nil {
			return p.unscored(err.Error()), Broken, nil
		}
		j.FLIP = &mean
	}
	if status != Changed || o.Update {
		return j, status, nil
	}
	return j, status, diagnose.AnyPicture(want, got, j.Verdict, p.rules.Ignore...)
}
