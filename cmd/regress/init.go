package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/regress/regress/suite"
)

type initResult struct {
	Dir   string   `json:"dir"`
	Cases []string `json:"cases"`
}

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a suite, with goldens, in testdata/regress of the repository DIR (default .)",
		Args:  takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			repository := optional(args, ".")
			started, err := suite.Init(cmd.Context(), repository)
			if err != nil {
				return err
			}
			result := initResult{Dir: suite.Find(repository)}
			for _, c := range started.Cases {
				result.Cases = append(result.Cases, c.Name)
			}
			text := fmt.Sprintf("%s now has %d cases and their goldens. ", result.Dir, len(result.Cases)) +
				"Commit it, and run from the top of the repository:\n" +
				"  regress check\n" +
				"  regress check --fault max-lod-zero   # to see one fail\n"
			return conclude(cmd, result, text, true)
		},
	}
}
