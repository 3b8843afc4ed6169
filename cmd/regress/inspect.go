package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/describe"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

// addTextureFlags adds the flags that override a file's label, and returns what loads a texture under them.
func addTextureFlags(cmd *cobra.Command) func(path string) (*texture.Texture, error) {
	var reading scene.Reading
	cmd.Flags().TextVar(&reading.Space, "color-space", scene.AsLabelled, "take the file's bytes as `SPACE`, srgb or linear, whatever it says")
	cmd.Flags().TextVar(&reading.Packing, "packing", texture.Unpacked, "take them as light in the `PACKING` rgbm, rgbm-squared, rgbd or rgbe")
	return func(path string) (*texture.Texture, error) {
		t, err := scene.LoadTexture(path)
		if err != nil {
			return nil, err
		}
		t, err = reading.Apply(t)
		return t, files.Error(path, err)
	}
}

// warnUnread names what a file holds besides its texture.
func warnUnread(cmd *cobra.Command, path string, unread []string) {
	if len(unread) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s: not read: %s\n", path, strings.Join(unread, "; "))
	}
}

// addAuditFlags adds the flags that ask for an audit of baked lighting, and returns
// what runs the one that was asked for, or else the one that suits the texture, if any.
func addAuditFlags(cmd *cobra.Command) func(*texture.Texture) (*diagnose.CubeAudit, *diagnose.TableAudit, error) {
	env := cmd.Flags().String("env", "", "audit a prefiltered cube against the `PANORAMA` that it was baked from")
	asCube := cmd.Flags().Bool("audit", false, "audit a cube against its level 0, even if it is not HDR")
	asTable := cmd.Flags().Bool("dfg", false, "audit it as a split-sum table, even if it does not look like one")
	return func(t *texture.Texture) (cube *diagnose.CubeAudit, table *diagnose.TableAudit, err error) {
		var panorama *texture.Texture
		if *env != "" {
			panorama, err = scene.LoadTexture(*env)
		}
		if err == nil && (panorama != nil || *asCube || diagnose.LooksPrefiltered(t)) {
			cube, err = diagnose.AuditCube(t, panorama)
		}
		if err == nil && (*asTable || diagnose.CouldBeTable(t)) {
			if table, err = diagnose.AuditTable(t); err == nil && !table.Fits && !*asTable {
				table = nil
			}
		}
		return cube, table, err
	}
}

// planUpload returns the steps by which the device would take a texture, if the flags name one.
func planUpload(device *samplerFlags, t *texture.Texture) (steps []string, _ []sampler.Transcode, _ error) {
	if device.options.Profile == "" && device.quirks == nil {
		return nil, nil, nil
	}
	d, err := device.read("", nil)
	if err != nil {
		return nil, nil, err
	}
	plan, err := d.Profile.Plan(t, sampler.State{})
	transcodes := d.Profile.Transcodes(t)
	if err != nil || transcodes == nil {
		return plan.Steps, nil, err
	}
	// The first step uploads the texture as it is, which no GPU can do with this one.
	return append(describe.Transcodes(transcodes, t.Format.SRGB), plan.Steps[1:]...), transcodes, nil
}

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Print the facts about a texture, and warnings",
		Example: "  regress inspect albedo.ktx2 --profile webgl1 -o sheet.png\n  regress inspect prefiltered.ktx --env studio.hdr",
		Args:    takes(1, 1),
	}
	load, device := addTextureFlags(cmd), new(samplerFlags)
	cmd.Flags().StringVar(&device.options.Profile, "profile", "", "say how the API or device `NAME` would take it, for a trilinear sampler")
	cmd.Flags().StringArrayVar(&device.quirks, "quirk", nil, quirkUsage)
	var use diagnose.Use
	cmd.Flags().BoolVar(&use.NormalMap, "normal-map", false, "check it as a normal map, even if it does not look like one")
	cmd.Flags().Float32Var(&use.AlphaCutoff, "alpha-cutoff", 0,
		"check its coverage under an alpha test at `CUTOFF`, even if it does not look cut out (default 0.5)")
	audit := addAuditFlags(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write a contact sheet of its faces and levels to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("alpha-cutoff") && !(use.AlphaCutoff > 0 && use.AlphaCutoff <= 1) {
			return fmt.Errorf("--alpha-cutoff: want a number above 0 and at most 1, not %g", use.AlphaCutoff)
		}
		if err := claim(args, pictureAt(*output)); err != nil {
			return err
		}
		t, err := load(args[0])
		if err != nil {
			return err
		}
		warnUnread(cmd, args[0], t.Unread)
		plan, transcodes, err := planUpload(device, t)
		if err != nil {
			return err
		}
		cube, table, err := audit(t)
		if err != nil {
			return files.Error(args[0], err)
		}
		if *output != "" {
			if err := golden.Save(*output, describe.ContactSheet(t)); err != nil {
				return err
			}
		}
		facts := diagnose.InspectFor(t, use)
		text := describe.Inspection(facts, plan) + describe.CubeAudit(cube) + describe.TableAudit(table)
		if cube != nil {
			facts.Warnings = append(facts.Warnings, cube.Findings...)
		}
		if table != nil {
			facts.Warnings = append(facts.Warnings, table.Findings()...)
		}
		return conclude(cmd, struct {
			diagnose.Inspection
			Plan       []string            `json:"plan,omitempty"`
			Transcodes []sampler.Transcode `json:"transcodes,omitempty"`
			*diagnose.CubeAudit
			Table *diagnose.TableAudit `json:"dfg,omitempty"`
		}{facts, plan, transcodes, cube, table}, text, true)
	}
	return cmd
}
