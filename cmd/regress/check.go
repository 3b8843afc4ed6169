package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/regress/regress/internal/output"
	"github.com/regress/regress/suite"
)

const againstUsage = "judge only against golden, or the reference `NAME`"

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check [SUITE]",
		Short:   "Draw every case in a directory (default testdata/regress, or else testdata) and judge it",
		Example: "  regress check --against blender --fault max-lod-zero",
		Args:    takes(0, 1),
	}
	const pendingUsage = "keep failing and new pictures in `DIR`, not beside their goldens"
	g := addGate(cmd, pendingUsage, "delete the goldens that have no case")
	cmd.Flags().StringVar(&g.Against, "against", "", againstUsage)
	overrides := addOverrides(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path := optional(args, suite.Find("."))
		if err := cmp.Or(g.checkOutputs(path), output.CheckDrawn(g.Artifacts)); err != nil {
			return err
		}
		g.Overrides = overrides()
		result, err := withProgress(cmd.Context(), func(ctx context.Context) (suite.Result, error) {
			return suite.Check(ctx, path, g.Options)
		})
		if err != nil {
			return err
		}
		return g.conclude(cmd, result)
	}
	return cmd
}
