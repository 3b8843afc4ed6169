package suite

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"maps"
	"slices"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/metric"
	"github.com/regress/regress/scene"
)

func (e *entry) check(ctx context.Context, renderer *scene.Renderer, update bool) (CaseResult, error) {
	frame, err := renderer.Prepare(ctx, e.scene)
	if err != nil {
		return CaseResult{}, err
	}
	picture, err := frame.Picture(ctx)
	if err != nil {
		return CaseResult{}, err
	}
	result, grid := CaseResult{Name: e.name, Pass: true, Findings: frame.Findings}, metric.Tiles(picture.Rect.Size(), golden.TileSize)
	if sweep := e.scene.Sweep; e.scene.IsSweep() {
		grid = sweep.Cells(frame.Size())
		for column := range sweep.Columns {
			result.Roughness = append(result.Roughness, sweep.ColumnRoughness(column))
		}
		for row := range sweep.Rows {
			result.Metallic = append(result.Metallic, sweep.RowMetallic(row))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.pictures)) {
		j, err := judge(name, e.pictures[name], picture, grid, update && name == Golden)
		if err != nil {
			return CaseResult{}, err
		}
		result.Judgements, result.Pass = append(result.Judgements, j), result.Pass && j.Pass
	}
	return result, nil
}

func judge(name string, stored scene.Reference, picture image.Image, grid metric.Grid, update bool) (Judgement, error) {
	j := Judgement{Against: name, File: stored.File}
	want, err := golden.Load(stored.File)
	if err == nil {
		j.Verdict, err = golden.Judge(want, picture, golden.Rules{Limits: stored.Limits, Grid: grid})
	} else if errors.Is(err, fs.ErrNotExist) {
		j.Verdict, err = golden.Fail("there is no golden yet", stored.Limits), nil
	}
	if j.Pass || !update {
		return j, err
	}
	if err := golden.Save(stored.File, picture); err != nil {
		return j, err
	}
	j, err = judge(name, stored, picture, grid, false)
	j.Updated = true
	return j, err
}
