package main

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/report"
	"github.com/regress/regress/suite"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare GOLDEN ACTUAL",
		Short: "Judge a picture against its golden, or a directory of pictures against a directory of goldens",
		Example: "  regress compare golden.png shot.png\n" +
			"  regress compare goldens shots --pending pending --report report",
		Args: takes(2, 2),
	}
	const pendingUsage = "keep failing and new pictures in `DIR`, for regress approve"
	g := addGate(cmd, pendingUsage, "delete the goldens that have no picture")
	cmd.Flags().BoolVar(&g.Partial, "partial", false,
		"only some pictures were made: a golden without one does not fail")
	cmd.Flags().BoolVar(&g.FLIP, "flip", false, "also give the mean FLIP error")
	cmd.Flags().StringVar(&g.FLIPMap, "flip-map", "", "as --flip, and write each pixel's error to the picture `FILE`")
	addPacking(cmd, g.Policy, "judge 8-bit pictures as light in the `PACKING` rgbm, rgbm-squared, rgbd or rgbe")
	intent := addIntent(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := g.checkOutputs(args...); err != nil {
			return err
		}
		overrides := intent()
		if g.Examiner, err = examinerOf(overrides); err != nil {
			return err
		}
		g.FindSweeps = len(overrides) > 0 || g.Artifacts != "" || cmd.Flags().Changed("diagnose")
		goldens, actuals := kindOf(args[0]), kindOf(args[1])
		if goldens != "" && actuals != "" && goldens != actuals {
			return fmt.Errorf("%s is a %s and %s is a %s: give two pictures or two directories",
				args[0], goldens, args[1], actuals)
		}
		if goldens != directory && actuals != directory {
			// The ballast raises the heap size at which Go first collects, so a usual pair is judged with no
			// collection at all. Its pages are never touched, and so take no memory.
			ballast := make([]byte, 32<<20)
			defer runtime.KeepAlive(ballast)
			return comparePair(cmd, g, args[0], args[1])
		}
		result, err := withProgress(cmd.Context(), func(ctx context.Context) (suite.Result, error) {
			return suite.Compare(ctx, args[0], args[1], g.Options)
		})
		if err != nil {
			return err
		}
		return g.conclude(cmd, result)
	}
	return cmd
}

func comparePair(cmd *cobra.Command, g *gate, golden, actual string) error {
	result, err := suite.ComparePair(cmd.Context(), golden, actual, g.Options)
	if err == nil {
		err = g.write(cmd, result)
	}
	if err != nil {
		return err
	}
	c := result.Cases[0]
	return conclude(cmd, struct {
		suite.Judgement
		Diagnosis *diagnose.Diagnosis `json:"diagnosis,omitempty"`
	}{c.Judgements[0], c.Diagnosis}, report.Pair(result), result.Pass)
}

// A pathKind is what a path names, or empty if nothing is there.
type pathKind string

const directory pathKind = "directory"

func kindOf(path string) pathKind {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return directory
	}
	return "file"
}
