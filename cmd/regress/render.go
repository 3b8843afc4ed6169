package main

import (
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/cmd/regress/internal/describe"
	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
)

type renderResult struct {
	Output    string              `json:"output,omitempty"`
	Width     int                 `json:"width"`
	Height    int                 `json:"height"`
	Findings  []sampler.Finding   `json:"findings,omitempty"`
	Fragments []describe.Fragment `json:"fragments,omitempty"`
}

func renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "render [CASE.toml] -o OUT.png",
		Short:   "Draw a case, or the standard sweep",
		Example: "  regress render -o sweep.png --fault max-lod-zero\n  regress render --trace 432,48",
		Args:    takes(0, 1),
	}
	output := cmd.Flags().StringP("output", "o", "",
		"write the picture to `FILE`: .png, or another container for linear light")
	pixel := cmd.Flags().IntSlice("trace", nil, "print every lookup of the pixel at `X,Y`")
	overrides := addOverrides(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *pixel != nil && len(*pixel) != 2 {
			return errors.New("--trace takes a pixel as X,Y")
		} else if *output == "" && *pixel == nil {
			return errors.New("name the picture to write with -o FILE")
		}
		c, err := scene.Load(optional(args, ""), overrides()...)
		if err != nil {
			return err
		}
		if err := claim(append(args, c.Env), pictureAt(*output)); err != nil {
			return err
		}
		renderer := new(scene.Renderer)
		ctx, hide := showProgress(cmd.Context())
		defer hide()
		frame, err := progress.Await(ctx, "preparing", func() (*scene.Frame, error) { return renderer.Prepare(ctx, c) })
		if err != nil {
			return err
		}
		result := renderResult{*output, frame.Size().Width, frame.Size().Height, frame.Findings, nil}
		var text strings.Builder
		if *pixel != nil {
			fragments, err := renderer.Trace(ctx, c, image.Pt((*pixel)[0], (*pixel)[1]))
			if err != nil {
				return err
			}
			for _, f := range fragments {
				result.Fragments = append(result.Fragments, describe.NewFragment(f))
				fmt.Fprint(&text, describe.NewFragment(f))
			}
			if len(fragments) == 0 {
				text.WriteString("nothing is drawn at that pixel\n")
			}
		}
		if *output != "" {
			if err := frame.Save(ctx, *output); err != nil {
				return err
			}
		}
		hide()
		warn(cmd, frame.Findings)
		return conclude(cmd, result, text.String(), true)
	}
	return cmd
}

func warn(cmd *cobra.Command, findings []sampler.Finding) {
	fmt.Fprint(cmd.ErrOrStderr(), plaintext.Findings("warning: ", findings))
}
