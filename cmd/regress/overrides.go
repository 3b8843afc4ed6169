package main

import (
	"github.com/spf13/cobra"

	"github.com/regress/regress/scene"
)

// keyFlags are the flags that stand for a key of the same name.
var keyFlags = []struct{ key, usage string }{
	{"env", "light the scene with the panorama in `FILE`"},
	{"model", "draw the glTF model in `FILE`"},
	{"engine", "follow the conventions of the engine `NAME`"},
	{"profile", "sample as the API or device `NAME` does"},
	{"scene", "draw the scene `NAME`: sweep, floor, mip-colors, lettered-cube, srgb-ramp or panorama-wrap"},
	{"view", "show `WHAT` of each fragment: color, lod, face, clamped or nan"},
	{"size", "draw at `WxH` pixels"},
}

const quirkUsage = "lay a driver quirk, by `NAME` or from a file, over the profile; repeats"

// addOverrides adds the flags that change a case, and returns what reads them.
func addOverrides(cmd *cobra.Command) func() []scene.Override {
	flags, keys := cmd.Flags(), []string{"sky", "allow-outside"}
	for _, f := range keyFlags {
		flags.String(f.key, "", f.usage)
		keys = append(keys, f.key)
	}
	flags.Bool("sky", false, "show the environment behind the scene")
	flags.Bool("allow-outside", false, "let a model read files outside its own directory")
	assignments := flags.StringArray("set", nil, "set any key of the case, as `KEY=VALUE`; repeats")
	faults := flags.StringArray("fault", nil, "inject the fault `NAME[=VALUE]`; repeats")
	quirks := flags.StringArray("quirk", nil, quirkUsage)
	return func() (overrides []scene.Override) {
		for _, key := range keys {
			if flag := flags.Lookup(key); flag.Changed {
				overrides = append(overrides, scene.Set(key, flag.Value.String()))
			}
		}
		for _, assignment := range *assignments {
			overrides = append(overrides, scene.Assign(assignment))
		}
		for _, quirk := range *quirks {
			overrides = append(overrides, scene.Set("quirks", quirk))
		}
		for _, fault := range *faults {
			overrides = append(overrides, scene.Inject(fault))
		}
		return overrides
	}
}
