package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/regress/regress/scene"
)

func renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "render [CASE.toml] -o OUT.png",
		Short:   "Draw a case, or the standard sweep",
		Example: "  regress render -o sweep.png --fault max-lod-zero",
		Args:    takes(0, 1),
	}
	output := cmd.Flags().StringP("output", "o", "", "write the picture to `FILE`: .png, or .hdr for linear light")
	overrides := addOverrides(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *output == "" {
			return errors.New("name the picture to write with -o FILE")
		}
		c, err := scene.Load(optional(args, ""), overrides()...)
		if err != nil {
			return err
		}
		frame, err := new(scene.Renderer).Prepare(cmd.Context(), c)
		if err != nil {
			return err
		}
		if err := frame.Save(cmd.Context(), *output); err != nil {
			return err
		}
		return conclude(cmd, struct {
			Output string `json:"output"`
			Width  int    `json:"width"`
			Height int    `json:"height"`
		}{*output, frame.Size().Width, frame.Size().Height}, "", true)
	}
	return cmd
}
