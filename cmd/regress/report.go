package main

import (
	"cmp"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/output"
	"github.com/regress/regress/report"
	"github.com/regress/regress/suite"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report RESULT.json...",
		Short:   "Merge the results of shards, from --json or --report, into one report",
		Example: "  regress report shards/* -o report --junit junit.xml",
		Args:    takes(1, math.MaxInt),
	}
	dir := cmd.Flags().StringP("report", "o", "", "write an HTML report, with JSON and Markdown, into `DIR`")
	junit := cmd.Flags().String("junit", "", "write JUnit XML to `FILE`")
	markdown := cmd.Flags().String("markdown", "", "write a summary for a pull request to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		outputs := append(output.Report(*dir),
			output.File{Path: *junit, Kind: output.JUnit}, output.File{Path: *markdown, Kind: output.Markdown})
		if err := claim(args, outputs...); err != nil {
			return err
		}
		result, err := suite.Merge(args...)
		if err != nil {
			return err
		}
		save := func(path string, write func(io.Writer, suite.Result) error) error {
			if path == "" {
				return nil
			}
			return files.Stream(path, func(w io.Writer) error { return write(w, result) })
		}
		if err = cmp.Or(save(*junit, report.JUnit), save(*markdown, report.Markdown)); err == nil && *dir != "" {
			err = writeReport(cmd, *dir, result)
		}
		if err != nil {
			return err
		}
		return conclude(cmd, result, report.Suite(result), result.Pass)
	}
	return cmd
}
