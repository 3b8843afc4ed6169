package main

import (
	"github.com/spf13/cobra"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

func convertCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "convert IN OUT",
		Short:   "Write a texture in another container",
		Example: "  regress convert builtin:terrace terrace.hdr",
		Args:    takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := scene.LoadTexture(args[0])
			if err != nil {
				return err
			}
			if err := texture.Save(args[1], t); err != nil {
				return err
			}
			return conclude(cmd, struct {
				Output string `json:"output"`
			}{args[1]}, "", true)
		},
	}
}
