// Regress draws and judges golden images without a GPU.
//
// Its exit status is 0 if all is well, 1 for a difference or a finding, and 2
// if it could not run.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/regress/regress/report"
)

// errFound ends a command that has already reported a difference or a finding.
var errFound = errors.New("found")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends it at once
	switch err := rootCommand().ExecuteContext(ctx); {
	case errors.Is(err, errFound):
		os.Exit(1)
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "regress: interrupted")
		os.Exit(2)
	case err != nil:
		fmt.Fprintln(os.Stderr, "regress:", err)
		os.Exit(2)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:                "regress",
		Short:              "Draw and judge golden images without a GPU",
		Version:            version(),
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true, // they take several lines
	}
	root.PersistentFlags().Bool("json", false, "print one JSON object and nothing else")
	root.AddCommand(
		renderCommand(), checkCommand(), compareCommand(), diagnoseCommand(), approveCommand(), reviewCommand(),
		proveCommand(), initCommand(), reportCommand(), sampleCommand(), lintCommand(), inspectCommand(),
		runCommand(), convertCommand(), bakeCommand(), kitCommand(), listCommand(),
	)
	return root
}

// release is set by tools/release. Otherwise the go command knows the version.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// takes checks the number of arguments, and shows the usage if it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// optional returns the one argument, or a default.
func optional(args []string, otherwise string) string {
	if len(args) > 0 {
		return args[0]
	}
	return otherwise
}

// conclude prints a result as JSON or as text, and turns a failure into errFound.
func conclude[T any](cmd *cobra.Command, result T, text string, pass bool) error {
	asJSON, err := cmd.Flags().GetBool("json")
	if asJSON {
		err = report.JSON(cmd.OutOrStdout(), result)
	} else if err == nil {
		_, err = fmt.Fprint(cmd.OutOrStdout(), text)
	}
	if err == nil && !pass {
		return errFound
	}
	return err
}
