package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/texture"
)

// A mipMode is what convert does about mip levels.
type mipMode uint8

const (
	keepMips mipMode = iota
	noMips
	linearMips
	encodedMips
)

var mipModeNames = enum.Names[mipMode]{"keep", "none", "linear", "encoded"}

func (m mipMode) MarshalText() ([]byte, error)     { return []byte(mipModeNames.Name(m)), nil }
func (m *mipMode) UnmarshalText(text []byte) error { return mipModeNames.Parse(m, text) }

func convertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Write a texture in another container, format, colour space or mip chain",
		Example: "  regress convert albedo.png albedo.ktx2 --format bc7_srgb --mips linear\n" +
			"  regress convert unorm.dds srgb.dds --color-space srgb\n  regress convert \"sky_{face}.png\" sky.ktx2",
		Args: takes(2, 2),
	}
	var format texture.Format
	var pack texture.Packing
	var mips mipMode
	load := addTextureFlags(cmd)
	cmd.Flags().TextVar(&format, "format", texture.Format{},
		"store the same light in `FORMAT`; see regress list formats")
	cmd.Flags().TextVar(&pack, "pack", texture.Unpacked, "pack the light into 8 bits by `PACKING`")
	cmd.Flags().TextVar(&mips, "mips", keepMips,
		"keep them, have none, or make them anew from linear or encoded values (`MODE`)")
	cube := cmd.Flags().Bool("cube", false, "fold a cross or a strip into a cube")
	var unread []string
	convert := func(ctx context.Context, path string) (*texture.Texture, error) {
		t, err := load(path)
		if err != nil {
			return nil, err
		}
		unread = t.Unread
		if *cube {
			if t, err = t.Cube(); err != nil {
				return nil, files.Error(path, err)
			}
		}
		if mips != keepMips {
			t.Levels = t.Levels[:1]
		}
		if pack != texture.Unpacked {
			format = texture.Format{Layout: cmp.Or(format.Layout, texture.RGBA8), Packing: pack}
		}
		generate, how := mips == linearMips || mips == encodedMips, texture.MipOptions{Encoded: mips == encodedMips}
		if t, err = t.Encode(ctx, cmp.Or(format, t.Format), generate, how); err != nil {
			return nil, files.Error(path, err)
		}
		if pack != texture.Unpacked { // no container can record a packing
			t.Format.Packing = texture.Unpacked
		}
		return t, nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := claim(args[:1], pictureAt(args[1])); err != nil {
			return err
		}
		ctx, hide := showProgress(cmd.Context())
		defer hide()
		t, err := progress.Await(ctx, "reading", func() (*texture.Texture, error) { return convert(ctx, args[0]) })
		if err != nil {
			return err
		}
		data, err := progress.Await(ctx, "compressing", func() ([]byte, error) { return texture.Encode(args[1], t) })
		if err != nil {
			return err
		}
		if err := files.Write(args[1], data); err != nil {
			return err
		}
		hide()
		warnUnread(cmd, args[0], unread)
		if !texture.HoldsAll(args[1], t) {
			fmt.Fprintf(cmd.ErrOrStderr(),
				"warning: %s holds only the first face and level; .ktx2 and .dds hold them all\n", args[1])
		}
		return conclude(cmd, struct {
			Output string `json:"output"`
		}{args[1]}, "", true)
	}
	return cmd
}
