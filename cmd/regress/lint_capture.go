package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/capture"
	"github.com/regress/regress/cmd/regress/internal/frame/diff"
	"github.com/regress/regress/cmd/regress/internal/frame/rules"
)

// A captureResult is what lint says of a capture.
type captureResult struct {
	Profile  string          `json:"profile"`
	Tool     string          `json:"tool"`
	Draws    int             `json:"draws"`
	Pass     bool            `json:"pass"`
	Findings []rules.Finding `json:"findings"`
	Changes  []diff.Change   `json:"changes,omitzero"`
	Warnings []string        `json:"warnings"` // about the files, and not the program
}

// lintCapture lints a capture, and compares it with a golden one if that is named.
func lintCapture(cmd *cobra.Command, path, golden string) error {
	for _, flag := range []string{"texture", "zeroed", "profile", "quirk"} {
		if cmd.Flags().Changed(flag) {
			return fmt.Errorf("%s: --%s is for a sampler file, and a capture has its own state", path, flag)
		}
	}
	result, err := withProgress(cmd.Context(), func(ctx context.Context) (*captureResult, error) {
		return examineCapture(ctx, path, golden)
	})
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
	return conclude(cmd, result, result.String(), result.Pass)
}

func examineCapture(ctx context.Context, path, golden string) (*captureResult, error) {
	result := &captureResult{Warnings: []string{}}
	var linter rules.Linter
	var before, after diff.Inventory
	watchers := []func(*frame.Draw){linter.Watch}
	if golden != "" {
		if err := result.read(ctx, golden, before.Watch); err != nil {
			return nil, err
		}
		watchers = append(watchers, after.Watch)
	}
	if err := result.read(ctx, path, watchers...); err != nil {
		return nil, err
	}
	result.Findings = linter.Findings()
	result.Pass = !slices.ContainsFunc(result.Findings, func(f rules.Finding) bool { return !f.Warning })
	if golden != "" {
		result.Changes = diff.Compare(&before, &after)
		result.Pass = len(result.Changes) == 0
	}
	if before.Full || after.Full {
		result.Warnings = append(result.Warnings, "there are too many distinct states, so only the first are compared")
	}
	return result, nil
}

func (r *captureResult) read(ctx context.Context, path string, watchers ...func(*frame.Draw)) error {
	recorder := frame.Recorder{Watchers: watchers}
	summary, err := capture.Read(ctx, path, &recorder)
	if err != nil {
		return err
	}
	r.Profile, r.Tool, r.Draws = recorder.API.String(), summary.Tool, recorder.Draws
	warn := func(text string) { r.Warnings = append(r.Warnings, path+": "+text) }
	if summary.CutOff {
		warn("the capture is cut off, and was read as far as it goes")
	}
	if recorder.Draws == 0 {
		r.Profile = ""
		warn("it has no draws, so nothing was looked at")
	}
	for _, what := range recorder.Skipped {
		warn("not looked at: " + what)
	}
	return nil
}

func (r *captureResult) String() string {
	var out strings.Builder
	for _, f := range r.Findings {
		out.WriteString(f.String())
	}
	if len(r.Findings) == 0 && r.Draws == 1 {
		out.WriteString("no findings in 1 draw\n")
	} else if len(r.Findings) == 0 {
		fmt.Fprintf(&out, "no findings in %d draws\n", r.Draws)
	}
	for _, c := range r.Changes {
		out.WriteString(c.String())
	}
	if r.Changes != nil && len(r.Changes) == 0 {
		out.WriteString("no texture, view, sampler or target has changed\n")
	}
	return out.String()
}
