package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/regress/regress/cmd/regress/internal/frame/capture"
	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

// samplerFlags say how a sampler file is read.
type samplerFlags struct {
	options sampler.ReadOptions
	quirks  []string
}

func addSamplerFlags(cmd *cobra.Command) *samplerFlags {
	f := new(samplerFlags)
	cmd.Flags().StringVar(&f.options.Profile, "profile", "",
		"the API or device `NAME` (default: the sampler file's API, or gl)")
	cmd.Flags().BoolVar(&f.options.Zeroed, "zeroed", false,
		"start from all zeros, as = {} does, not from the API's defaults")
	cmd.Flags().StringArrayVar(&f.quirks, "quirk", nil, quirkUsage)
	return f
}

// read returns a description with the quirks applied, and with all its findings.
func (f *samplerFlags) read(path string, t *texture.Texture) (sampler.Description, error) {
	d, err := sampler.ReadDescription(path, f.options)
	if err != nil {
		return d, err
	}
	for _, name := range f.quirks {
		quirk, err := sampler.LoadQuirk(name)
		if err != nil {
			return d, err
		}
		d.Profile = d.Profile.With(quirk)
	}
	d.Findings = append(d.Findings, sampler.Lint(d.State, d.Profile, t)...)
	return d, nil
}

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint CAPTURE|SAMPLER",
		Short: "Say what is wrong with a captured frame, or with a sampler state",
		Example: "  regress lint frame.rdc\n  regress lint bad.trace --golden good.trace\n" +
			"  regress lint --zeroed desc.toml --texture env.ktx2",
		Args: takes(1, 1),
	}
	flags := addSamplerFlags(cmd)
	flags.options.Assume = true
	path := cmd.Flags().String("texture", "", "the `FILE` that it samples, to say more")
	golden := cmd.Flags().String("golden", "", "a good `CAPTURE`, to list what has changed since")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if *golden != "" || capture.Is(args[0]) {
			return lintCapture(cmd, args[0], *golden)
		}
		var t *texture.Texture
		if *path != "" {
			if t, err = scene.LoadTexture(*path); err != nil {
				return err
			}
		}
		d, err := flags.read(args[0], t)
		if err != nil {
			return err
		}
		warn(cmd, d.Assumed)
		text := cmp.Or(plaintext.Findings("", d.Findings), "no findings for "+d.Profile.Name+"\n")
		return conclude(cmd, struct {
			Profile  string            `json:"profile"`
			Findings []sampler.Finding `json:"findings"`
		}{d.Profile.Name, append([]sampler.Finding{}, d.Findings...)}, text, len(d.Findings) == 0)
	}
	return cmd
}
