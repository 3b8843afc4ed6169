package main

import (
	"image"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/report"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare GOLDEN ACTUAL",
		Short: "Judge one picture against another",
		Args:  takes(2, 2),
	}
	exact := cmd.Flags().Bool("exact", false, "allow no pixel to differ")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var pictures [2]image.Image
		var loading errgroup.Group
		for i, path := range args {
			loading.Go(func() (err error) {
				pictures[i], err = golden.Load(path)
				return err
			})
		}
		if err := loading.Wait(); err != nil {
			return err
		}
		limits := golden.Default()
		if *exact {
			limits = golden.Exact()
		}
		verdict, err := golden.Judge(pictures[0], pictures[1], limits)
		if err != nil {
			return err
		}
		return conclude(cmd, verdict, report.Verdict(verdict), verdict.Pass)
	}
	return cmd
}
