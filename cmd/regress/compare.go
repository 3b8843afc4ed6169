package main

import (
	"fmt"
	"image"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/metric"
	"github.com/regress/regress/report"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare GOLDEN ACTUAL",
		Short: "Judge one picture against another",
		Args:  takes(2, 2),
	}
	exact := cmd.Flags().Bool("exact", false, "allow no pixel to differ")
	flip := cmd.Flags().Bool("flip", false, "also give the mean FLIP error")
	flipMap := cmd.Flags().String("flip-map", "", "as --flip, and write each pixel's error to this picture `file`")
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
		limits := golden.Default.Limits()
		if *exact {
			limits = golden.Exact.Limits()
		}
		verdict, err := golden.Judge(pictures[0], pictures[1], golden.Rules{Limits: limits})
		if err != nil {
			return err
		}
		result, text := verdict, report.Verdict(verdict)
		if (*flip || *flipMap != "") && verdict.Problem == "" {
			mean, errorMap, err := metric.FLIP(pictures[0], pictures[1])
			if err == nil && *flipMap != "" {
				err = golden.Save(*flipMap, errorMap)
			}
			if err != nil {
				return err
			}
			result.FLIP, text = &mean, text+fmt.Sprintf("flip %.4f\n", mean)
		}
		return conclude(cmd, result, text, verdict.Pass)
	}
	return cmd
}
