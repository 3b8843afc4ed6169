package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/store"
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
		Example: "  regress approve --list\n  regress approve --dir pending water 'ui/*'",
	}
	dir := cmd.Flags().String("dir", ".", "look for pending pictures in `DIR` and below")
	list := cmd.Flags().Bool("list", false, "only show what would be approved")
	add := cmd.Flags().Bool("add", false, "accept the pictures as well as the goldens, and not in their place")
	variant := cmd.Flags().String("variant", "", "take only the pictures that were judged under the variant `NAME`")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		slots, err := choosePending(cmd.Context(), *dir, *variant, names)
		if err != nil {
			return err
		}
		pictures := make([]golden.Pending, len(slots))
		for i, s := range slots {
			pictures[i] = golden.Pending{Name: s.Name, File: s.Pending, Golden: s.Target(), Variant: string(s.Variant)}
		}
		if !*list {
			decisions, err := store.AcceptAll(cmd.Context(), slots, *add)
			if err != nil {
				return err
			}
			for i, d := range decisions {
				pictures[i].Golden = d.Golden
			}
		}
		return conclude(cmd, approveResult{!*list, pictures}, report.Pending(pictures, !*list), true)
	}
	return cmd
}

// choosePending takes no variant from the environment: the pictures may be another machine's, and each knows its own.
func choosePending(ctx context.Context, dir, variantName string, names []string) ([]store.Slot, error) {
	variant, err := store.ParseVariant(variantName)
	if err != nil {
		return nil, err
	}
	slots, err := store.Waiting(ctx, dir)
	if err != nil {
		return nil, err
	}
	if variant != "" && len(slots) > 0 {
		slots = slices.DeleteFunc(slots, func(s store.Slot) bool { return s.Variant != variant })
		if len(slots) == 0 {
			return nil, fmt.Errorf("%s: none of the pending pictures was judged under the variant %q", dir, variant)
		}
	}
	slots, err = store.Choose(slots, names...)
	return slots, files.Error(dir, err)
}
