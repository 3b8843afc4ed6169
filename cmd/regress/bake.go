package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/output"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/report"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

type bakeResult struct {
	Output    string        `json:"output"`
	Roughness []float32     `json:"roughness"`
	Level     string        `json:"level"` // the shader's expression for it
	Harmonics [9][3]float32 `json:"sh"`
}

func bakeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "bake PANORAMA -o OUT.ktx2",
		Short:   "Prefilter an environment as an engine would",
		Example: "  regress bake sky.hdr -o sky.ktx2 --engine filament --sh sky.json --dfg dfg.dds",
		Args:    takes(1, 1),
	}
	flags := cmd.Flags()
	cube := flags.StringP("output", "o", "", "write the cube to `FILE`: .ktx2 or .dds")
	engine := flags.String("engine", pbr.Engines()[0].Name, "follow the conventions of the engine `NAME`")
	size := flags.Int("face-size", 0, "make level 0 `N` texels a side (default: the engine's)")
	sh := flags.String("sh", "", "write the harmonics and each level's roughness to the JSON `FILE`")
	dfg := flags.String("dfg", "", "write the engine's DFG table to `FILE`")
	assignments := flags.StringArray("set", nil, "set a key of [ibl], as ibl.`KEY=VALUE`; repeats")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !texture.HoldsAll(*cube, &texture.Texture{Faces: texture.CubeFaces}) {
			return errors.New("name the cube to write with -o FILE.ktx2 or -o FILE.dds")
		}
		harmonics := output.File{Path: *sh, Kind: output.Harmonics}
		if err := claim(args, pictureAt(*cube), pictureAt(*dfg), harmonics); err != nil {
			return err
		}
		c, err := bakeCase(args[0], *engine, *size, *assignments)
		if err != nil {
			return err
		}
		ctx, hide := showProgress(cmd.Context())
		bake := func() (scene.Assets, error) { return new(scene.Renderer).Bake(ctx, c) }
		assets, err := progress.Await(ctx, "reading", bake)
		hide()
		if err != nil {
			return err
		}
		warn(cmd, assets.Findings)
		result := bakeResult{*cube, assets.Roughness, c.Engine.Bake.Expression(c.Engine.Cube), assets.Harmonics}
		assets.Cube.Format.Packing = texture.Unpacked // no container can record a packing
		if err = texture.Save(*cube, assets.Cube); err == nil && *dfg != "" {
			err = saveTable(*dfg, c.Engine)
		}
		if err == nil && *sh != "" {
			var text bytes.Buffer
			err = cmp.Or(report.JSON(&text, result), files.Write(*sh, text.Bytes()))
		}
		if err != nil {
			return err
		}
		text := fmt.Sprintf("roughness of each level: %.3g\nread it at level %s\n", result.Roughness, result.Level)
		return conclude(cmd, result, text, true)
	}
	return cmd
}

func bakeCase(panorama, engine string, size int, assignments []string) (scene.Case, error) {
	preset, err := pbr.EngineNamed(engine)
	if err != nil {
		return scene.Case{}, fmt.Errorf("engine: %w", err)
	}
	if size != 0 {
		preset = preset.Resized(size)
	}
	overrides := []scene.Override{
		scene.Set("env", panorama), scene.Set("engine", engine),
		scene.Set("ibl.cube_size", fmt.Sprint(preset.Size)), scene.Set("ibl.levels", fmt.Sprint(preset.Levels)),
		scene.Set("ibl.packing", "none"), // no container can record a packing, so --set must ask for one
	}
	for _, assignment := range assignments {
		overrides = append(overrides, scene.Assign(assignment))
	}
	return scene.Load("", overrides...)
}

func saveTable(path string, e pbr.Engine) error {
	e.DFG.Storage = cmp.Or(e.DFG.Storage, texture.Format{Layout: texture.RGBA16F})
	table, err := e.DFG.Bake()
	if err != nil {
		return err
	}
	return texture.Save(path, table)
}
