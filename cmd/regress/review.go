package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/regress/regress/report/review"
)

type reviewResult struct {
	URL     string `json:"url"`
	Pending int    `json:"pending"`
}

func reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "review",
		Short:   "Serve the pending pictures to your browser, to accept or reject them there",
		Example: "  regress review --dir pending",
		Args:    takes(0, 0),
	}
	dir := cmd.Flags().String("dir", ".", "look for pending pictures in `DIR` and below")
	port := cmd.Flags().Uint16("port", 0, "listen on this `PORT` of 127.0.0.1, and not on any free one")
	policy := addPolicy(cmd)
	addPacking(cmd, policy, "show 8-bit pictures as light in this `PACKING`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := context.WithCancel(cmd.Context())
		defer stop()
		server, err := review.Listen(ctx, *dir, *port, policy)
		if err != nil {
			return err
		}
		result := reviewResult{server.URL(), server.Tally().Pending}
		if err := conclude(cmd, result, result.URL+"\n", true); err != nil {
			stop() // nobody can know the address
			return errors.Join(err, server.Serve(ctx))
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%d pending. Open that address; Ctrl-C ends the review.\n", result.Pending)
		if err := server.Serve(ctx); err != nil {
			return err
		}
		tally := server.Tally()
		fmt.Fprintf(cmd.ErrOrStderr(), "%d accepted, %d rejected, %d pending\n",
			tally.Accepted, tally.Rejected, tally.Pending)
		return nil
	}
	return cmd
}
