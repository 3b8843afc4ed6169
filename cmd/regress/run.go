package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/regress/regress/cmd/regress/internal/amber"
	"github.com/regress/regress/cmd/regress/internal/describe"
	"github.com/regress/regress/cmd/regress/internal/play"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/junit"
	"github.com/regress/regress/internal/output"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
)

// scriptAPI gives a description its defaults, whichever device then samples.
const scriptAPI = "vulkan"

// scriptFlags say how scripts are run.
type scriptFlags struct {
	play.Options
	described          *samplerFlags
	loadTexture        func(string) (*texture.Texture, error)
	textures, samplers []string
	pixel              []int
	strict             bool
	timeout            time.Duration
	output, image      string
	junit              string
}

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run SCRIPT.amber...",
		Short: "Run Amber scripts, and say where GPUs may disagree on their shaders",
		Example: "  regress run bug.amber --profile nvidia --trace 10,20\n" +
			"  regress run sky.amber --texture sky=sky.ktx2 --sampler state=desc.toml -o out.png",
		Args: takes(1, math.MaxInt),
	}
	f := &scriptFlags{described: addSamplerFlags(cmd), loadTexture: addTextureFlags(cmd)}
	flags := cmd.Flags()
	flags.Lookup("profile").Usage = "the API or device `NAME` whose sampler is used (default vulkan)"
	flags.StringArrayVar(&f.textures, "texture", nil, "give shaders a texture file in place of an image (`NAME=FILE`)")
	flags.StringArrayVar(&f.samplers, "sampler", nil, "use a JSON or TOML file in place of a sampler (`NAME=FILE`)")
	flags.BoolVar(&f.HalfFloats, "half", false, "run mediump as real half floats, as phones do")
	flags.StringVar(&f.Target, "target-env", "", "compile for `ENV`, such as spv1.3, where a shader states none")
	flags.IntSliceVar(&f.pixel, "trace", nil, "print the lookups and outputs of the pixel at `X,Y`")
	flags.BoolVar(&f.strict, "strict", false, "fail a script that has findings")
	flags.DurationVar(&f.timeout, "timeout", time.Minute, "stop a script after this `TIME`")
	flags.StringVarP(&f.output, "output", "o", "", "write the last picture drawn to `FILE`")
	flags.StringVar(&f.image, "image", "", "write the image of this `NAME` instead")
	flags.StringVar(&f.junit, "junit", "", "write a JUnit `FILE`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := f.check(paths); err != nil {
			return err
		}
		if err := claim(paths, pictureAt(f.output), output.File{Path: f.junit, Kind: output.JUnit}); err != nil {
			return err
		}
		if err := f.readReplacements(cmd); err != nil {
			return err
		}
		return f.runAll(cmd, paths)
	}
	return cmd
}

func (f *scriptFlags) check(paths []string) error {
	switch {
	case f.pixel != nil && (len(f.pixel) != 2 || min(f.pixel[0], f.pixel[1]) < 0):
		return errors.New("--trace takes a pixel as X,Y")
	case f.output != "" && len(paths) > 1:
		return errors.New("-o takes the picture of one script, not of several")
	case f.image != "" && f.output == "":
		return errors.New("--image chooses what -o writes: name that file too")
	case f.timeout <= 0:
		return errors.New("--timeout must be above 0, such as 90s")
	case f.pixel != nil:
		f.Trace = &image.Point{f.pixel[0], f.pixel[1]}
	}
	return nil
}

func (f *scriptFlags) readReplacements(cmd *cobra.Command) (err error) {
	f.described.options.Profile = cmp.Or(f.described.options.Profile, scriptAPI)
	device, err := f.described.read("", nil)
	if err != nil {
		return err
	}
	f.Profile = device.Profile
	if f.Textures, err = readNamed("--texture", f.textures, f.loadTexture); err != nil {
		return err
	}
	described := samplerFlags{options: sampler.ReadOptions{Profile: scriptAPI, Zeroed: f.described.options.Zeroed}}
	f.Samplers, err = readNamed("--sampler", f.samplers, func(path string) (sampler.State, error) {
		d, err := described.read(path, nil)
		warn(cmd, d.Findings)
		return d.State, err
	})
	return err
}

// readNamed reads the file of each NAME=FILE.
func readNamed[T any](flag string, pairs []string, read func(path string) (T, error)) (map[string]T, error) {
	all := map[string]T{}
	for _, pair := range pairs {
		name, path, _ := strings.Cut(pair, "=")
		if name == "" || path == "" {
			return nil, fmt.Errorf("%s takes NAME=FILE, with the name that the script declares, not %q", flag, pair)
		}
		var err error
		if all[name], err = read(path); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// runAll prints each script's result as it comes, and ends with a line for each that could not run.
func (f *scriptFlags) runAll(cmd *cobra.Command, paths []string) error {
	asJSON, _ := cmd.Flags().GetBool("json")
	var scripts []describe.Script
	var broken []string
	for _, path := range paths {
		result, err := f.runOne(cmd.Context(), path)
		if interrupted := cmd.Context().Err(); interrupted != nil {
			return interrupted
		}
		s := describe.NewScript(path, result, err, f.strict)
		scripts = append(scripts, s)
		if err != nil {
			broken = append(broken, s.Error)
		}
		if !asJSON {
			fmt.Fprint(cmd.OutOrStdout(), s)
		}
	}
	run := describe.NewRun(scripts)
	if f.junit != "" {
		err := files.Stream(f.junit, func(w io.Writer) error { return junit.Write(w, run.Tests(), "") })
		if err != nil {
			return err
		}
	}
	err := conclude(cmd, run, run.Summary(), run.Pass)
	if broken != nil {
		return errors.New(strings.Join(broken, "\nregress: "))
	}
	return err
}

func (f *scriptFlags) runOne(ctx context.Context, path string) (play.Result, error) {
	script, err := amber.Load(path)
	if err != nil {
		return play.Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	result, err := play.Run(ctx, script, f.Options)
	switch {
	case err != nil && ctx.Err() != nil:
		return result, fmt.Errorf("%s: it was stopped at the limit of %v, which --timeout can raise", path, f.timeout)
	case err != nil:
		return result, files.Error(path, err)
	case f.Trace != nil && result.Fragments == nil:
		result.Warnings = append(result.Warnings, "no fragment shader runs at the traced pixel")
	}
	return result, f.savePicture(path, script, result)
}

func (f *scriptFlags) savePicture(path string, script *amber.Script, result play.Result) error {
	name := f.image
	switch {
	case f.output == "":
		return nil
	case name == "" && result.LastDrawn == nil:
		return fmt.Errorf("%s: it draws nothing, so name the image to write with --image", path)
	case name == "":
		name = result.LastDrawn.Name
	}
	picture, err := play.Picture(script, name)
	if err != nil {
		return files.Error(path, err)
	}
	return texture.Save(f.output, picture)
}
