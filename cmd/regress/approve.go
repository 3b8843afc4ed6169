package main

import (
	"github.com/spf13/cobra"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/report"
)

type approveResult struct {
	Approved bool             `json:"approved"` // false for a mere list
	Pictures []golden.Pending `json:"pictures"`
}

func approveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "approve [NAME...]",
		Short:   "Make pending pictures the goldens: those named, those that match a pattern, or all",
		Example: "  regress approve --list\n  regress approve --dir pending water \"ui/*\"",
	}
	dir := cmd.Flags().String("dir", ".", "look for pending pictures in `DIR` and below")
	list := cmd.Flags().Bool("list", false, "only show what would be approved")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		pictures, err := golden.FindPending(cmd.Context(), *dir, names...)
		if err == nil && !*list {
			err = golden.Approve(cmd.Context(), pictures)
		}
		if err != nil {
			return err
		}
		return conclude(cmd, approveResult{!*list, pictures}, report.Pending(pictures, !*list), true)
	}
	return cmd
}
