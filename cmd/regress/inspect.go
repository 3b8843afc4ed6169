package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/cmd/regress/internal/describe"
	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/harmonics"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

// addTextureFlags adds the flags that override a file's label, and returns what loads a texture under them.
func addTextureFlags(cmd *cobra.Command) func(path string) (*texture.Texture, error) {
	var reading scene.Reading
	cmd.Flags().TextVar(&reading.Space, "color-space", scene.AsLabelled,
		"take the file's bytes as `SPACE`, srgb or linear, whatever it says")
	cmd.Flags().TextVar(&reading.Packing, "packing", texture.Unpacked,
		"take them as light in the `PACKING` rgbm, rgbm-squared, rgbd or rgbe")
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

// auditFlags ask for audits of baked lighting.
type auditFlags struct {
	env             string
	asCube, asTable bool
	convention      harmonics.Convention
}

func (f *auditFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.env, "env", "",
		"audit a prefiltered cube or harmonics against the `PANORAMA` they were baked from")
	flags.BoolVar(&f.asCube, "audit", false, "audit a cube against its level 0, even if it is not HDR")
	flags.BoolVar(&f.asTable, "dfg", false, "audit it as a split-sum table, even if it does not look like one")
	flags.TextVar(&f.convention, "convention", harmonics.AsFileSays,
		"take spherical harmonics in the convention `NAME`: "+strings.Join(harmonics.Names, ", "))
}

// audits are nil where they were not run.
type audits struct {
	*diagnose.CubeAudit
	Table     *diagnose.TableAudit `json:"dfg,omitempty"`
	Harmonics *harmonics.Audit     `json:"harmonics,omitempty"`
}

// run does the audits that were asked for, and those that suit the texture.
func (f *auditFlags) run(cmd *cobra.Command, path string, t *texture.Texture) (a audits, err error) {
	var panorama *texture.Texture
	if f.env != "" {
		panorama, err = scene.LoadTexture(f.env)
	}
	if err == nil && (panorama != nil || f.asCube || diagnose.LooksPrefiltered(t)) {
		a.CubeAudit, err = diagnose.AuditCube(t, panorama)
	}
	if err == nil && (f.asTable || diagnose.CouldBeTable(t)) {
		if a.Table, err = diagnose.AuditTable(t); err == nil && !a.Table.Fits && !f.asTable {
			a.Table = nil
		}
	}
	if err == nil {
		a.Harmonics = auditHarmonicsWithin(cmd, path, panorama, f.convention)
	}
	return a, files.Error(path, err)
}

func (a audits) describe() (text string, findings []sampler.Finding) {
	text = describe.CubeAudit(a.CubeAudit) + describe.TableAudit(a.Table)
	if a.CubeAudit != nil {
		findings = append(findings, a.CubeAudit.Findings...)
	}
	if a.Table != nil {
		findings = append(findings, a.Table.Findings()...)
	}
	if a.Harmonics != nil {
		text += "\n" + describe.HarmonicsAudit(a.Harmonics)
		findings = append(findings, a.Harmonics.Findings...)
	}
	return text, findings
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
		Use:   "inspect FILE",
		Short: "Print the facts about a texture, and warnings",
		Example: "  regress inspect albedo.ktx2 --profile webgl1 -o sheet.png\n" +
			"  regress inspect prefiltered.ktx --env studio.hdr\n" +
			"  regress inspect sh.txt --env studio.hdr",
		Args: takes(1, 1),
	}
	load, device := addTextureFlags(cmd), new(samplerFlags)
	cmd.Flags().StringVar(&device.options.Profile, "profile", "",
		"say how the API or device `NAME` would take it, for a trilinear sampler")
	cmd.Flags().StringArrayVar(&device.quirks, "quirk", nil, quirkUsage)
	var use diagnose.Use
	cmd.Flags().BoolVar(&use.NormalMap, "normal-map", false,
		"check it as a normal map, even if it does not look like one")
	cmd.Flags().Float32Var(&use.AlphaCutoff, "alpha-cutoff", 0,
		"check its coverage under an alpha test at `CUTOFF`, even if it does not look cut out (default 0.5)")
	var audit auditFlags
	audit.add(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write a contact sheet of its faces and levels to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("alpha-cutoff") && !(use.AlphaCutoff > 0 && use.AlphaCutoff <= 1) {
			return fmt.Errorf("--alpha-cutoff: want a number above 0 and at most 1, not %g", use.AlphaCutoff)
		}
		if err := claim(args, pictureAt(*output)); err != nil {
			return err
		}
		t, err := load(args[0])
		if err != nil && isHarmonics(args[0], audit.convention) {
			return inspectHarmonics(cmd, args[0], audit.env, audit.convention)
		}
		if err != nil {
			return err
		}
		warnUnread(cmd, args[0], t.Unread)
		plan, transcodes, err := planUpload(device, t)
		if err != nil {
			return err
		}
		audited, err := audit.run(cmd, args[0], t)
		if err != nil {
			return err
		}
		if *output != "" {
			if err := golden.Save(*output, describe.ContactSheet(t)); err != nil {
				return err
			}
		}
		facts := diagnose.InspectFor(t, use)
		text, findings := audited.describe()
		text = describe.Inspection(facts, plan) + text
		facts.Warnings = append(facts.Warnings, findings...)
		return conclude(cmd, struct {
			diagnose.Inspection
			Plan       []string            `json:"plan,omitempty"`
			Transcodes []sampler.Transcode `json:"transcodes,omitempty"`
			audits
		}{facts, plan, transcodes, audited}, text, true)
	}
	return cmd
}
