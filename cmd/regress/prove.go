package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/report"
	"github.com/regress/regress/suite"
)

func proveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "prove [SUITE]",
		Short:   "Inject every fault, and list those that a suite would miss",
		Example: "  regress prove --against golden\n  regress prove --against golden --max-color 10",
		Args:    takes(0, 1),
	}
	options := suite.Options{Policy: addPolicy(cmd)}
	cmd.Flags().StringVar(&options.Against, "against", "", againstUsage)
	addVariant(cmd, &options.Variant)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if level := options.Policy.Level; level != nil && *level == golden.Exact {
			return errors.New("an exact golden catches any change, so that level proves nothing")
		}
		proof, err := withProgress(cmd.Context(), func(ctx context.Context) (suite.Proof, error) {
			return suite.Prove(ctx, optional(args, suite.Find(".")), options)
		})
		if err != nil {
			return err
		}
		return conclude(cmd, proof, report.Proof(proof), proof.Pass)
	}
	return cmd
}
