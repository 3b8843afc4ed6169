package main

import (
	"os"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/regress/regress/report"
	"github.com/regress/regress/suite"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check [SUITE]",
		Short:   "Draw every case in a directory (default testdata) and judge it",
		Example: "  regress check --against blender --fault max-lod-zero",
		Args:    takes(0, 1),
	}
	var options suite.Options
	cmd.Flags().StringVar(&options.Against, "against", "", "judge only against golden, or the reference `NAME`")
	cmd.Flags().BoolVar(&options.Update, "update", false, "rewrite goldens that fail or are missing; never a reference")
	overrides := addOverrides(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
			progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))))
		options.Overrides = overrides()
		options.Progress = func(done, total int) {
			bar.ChangeMax(total)
			bar.Set(done)
		}
		result, err := suite.Check(cmd.Context(), optional(args, "testdata"), options)
		bar.Clear()
		if err != nil {
			return err
		}
		return conclude(cmd, result, report.Suite(result), result.Pass)
	}
	return cmd
}
