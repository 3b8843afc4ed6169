package describe

import (
	"fmt"
	"strings"

	"github.com/regress/regress/diagnose"
)

// Inspection returns the facts about a texture, the steps of a device's plan for it, and the warnings.
func Inspection(in diagnose.Inspection, plan []string) string {
	var out strings.Builder
	line := func(label, text string) { out.WriteString(row(label, text)) }
	size, label := fmt.Sprintf("%d x %d", in.Width, in.Height), "the file does not say"
	if in.Depth > 1 {
		size += fmt.Sprintf(" x %d", in.Depth)
	}
	if in.SRGB != nil && *in.SRGB {
		label = "yes"
	} else if in.SRGB != nil {
		label = "no"
	}
	if in.Container != "" {
		line("container", in.Container)
	}
	line("format", in.Format)
	line("size", fmt.Sprintf("%s; faces %d, layers %d, levels %d", size, in.Faces, in.Layers, in.Levels))
	line("sRGB", label)
	line("mean", fmt.Sprintf("%.6g (RGBA as stored, of the first face of level 0)", in.Mean))
	for _, step := range plan {
		line("plan", step)
	}
	return out.String() + Findings("warning: ", in.Warnings)
}
