package main

import (
	"cmp"
	"image"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/report"
	"github.com/regress/regress/suite"
	"github.com/regress/regress/texture"
)

// addPolicy adds the flags that say how goldens are judged.
func addPolicy(cmd *cobra.Command) *golden.Policy {
	policy, flags := new(golden.Policy), cmd.Flags()
	flags.StringVar(&policy.Config, "config", "",
		"take each test's limits from `FILE`, not from the nearest "+golden.ConfigName)
	const levelUsage = "judge goldens at this `LEVEL`: exact, strict, default or cross-renderer"
	flags.Func("level", levelUsage, func(text string) error {
		policy.Level = new(golden.Level)
		return policy.Level.UnmarshalText([]byte(text))
	})
	var given golden.Limits
	limit := func(name, usage string) {
		flags.Func(name, usage, func(text string) error {
			key := strings.ReplaceAll(name, "-", "_")
			err := config.Apply(&given, config.Setting{Key: []string{key}, Values: []string{text}})
			policy.MinSSIM, policy.MaxColor, policy.MaxMean = given.MinSSIM, given.MaxColor, given.MaxMean
			policy.MaxShape, policy.MaxInk, policy.MaxDetail = given.MaxShape, given.MaxInk, given.MaxDetail
			policy.MaxShift = given.MaxShift
			return err
		})
	}
	limit("min-ssim", "the least `SSIM` of any region")
	limit("max-color", "the most colour error of any region, in `CODES`")
	limit("max-mean", "the most mean colour error of a picture, in `CODES`")
	limit("max-shape", "the most change of shape, a `SCORE` that is about 1 for another digit")
	limit("max-ink", "the largest `SHARE` of their contrast that strokes may lose or gain")
	limit("max-detail", "the most texture detail that may be lost or gained, in `STOPS`")
	limit("max-shift", "forgive a move of the whole picture by up to `N` pixels")
	flags.Func("ignore", "leave out the rectangle `X,Y,WxH`; repeats", func(text string) error {
		var r config.Rectangle
		err := r.UnmarshalText([]byte(text))
		policy.Ignore = append(policy.Ignore, image.Rectangle(r))
		return err
	})
	return policy
}

// addPacking adds the flag that says how light is packed into 8-bit pictures.
func addPacking(cmd *cobra.Command, policy *golden.Policy, usage string) {
	cmd.Flags().Func("packing", usage, func(text string) error {
		policy.Packing = new(texture.Packing)
		return policy.Packing.UnmarshalText([]byte(text))
	})
}

// addVariant adds the flag that takes the place of the environment's variant.
func addVariant(cmd *cobra.Command, variant *string) {
	*variant = os.Getenv(store.VariantVariable)
	usage := "judge against the goldens of the variant `NAME` where it has any (default $" + store.VariantVariable + ")"
	cmd.Flags().Func("variant", usage, func(text string) error {
		*variant = text
		return nil
	})
}

// A gate is what check and compare share.
type gate struct {
	suite.Options
	junit string
}

func addGate(cmd *cobra.Command, pendingUsage, pruneUsage string) *gate {
	g, flags := &gate{Options: suite.Options{Policy: addPolicy(cmd)}}, cmd.Flags()
	addVariant(cmd, &g.Variant)
	flags.BoolVar(&g.Update, "update", false, "rewrite the goldens that fail or are missing")
	flags.BoolVar(&g.Prune, "prune", false, pruneUsage)
	flags.StringVar(&g.Pending, "pending", "", pendingUsage)
	flags.Func("shard", "judge only the part `I/N`, from 1/N to N/N", func(text string) error {
		return g.Shard.UnmarshalText([]byte(text))
	})
	flags.StringVar(&g.Artifacts, "report", "", "write an HTML report, with JSON and Markdown, into `DIR`")
	flags.StringVar(&g.junit, "junit", "", "write JUnit XML to `FILE`")
	flags.IntVar(&g.Diagnose, "diagnose", 5, "search the `N` worst changed sweeps for a fault in their shading")
	return g
}

// write makes the reports that were asked for.
func (g *gate) write(cmd *cobra.Command, result suite.Result) error {
	if g.junit != "" {
		if err := files.Stream(g.junit, func(w io.Writer) error { return report.JUnit(w, result) }); err != nil {
			return err
		}
	}
	if g.Artifacts == "" {
		return nil
	}
	return writeReport(cmd, g.Artifacts, result)
}

func writeReport(cmd *cobra.Command, dir string, result suite.Result) error {
	ctx, hide := showProgress(cmd.Context())
	defer hide()
	return report.Write(ctx, dir, result)
}

// conclude writes and prints a result. A broken case gives an error, but only after the others are reported.
func (g *gate) conclude(cmd *cobra.Command, result suite.Result) error {
	if err := g.write(cmd, result); err != nil {
		return err
	}
	err := conclude(cmd, result, report.Suite(result), result.Pass)
	return cmp.Or(result.Err(), err)
}
