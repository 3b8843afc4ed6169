package describe

import (
	"fmt"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/sampler"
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
	line("largest", fmt.Sprintf("%.6g (of red, green and blue, in any face or level)", in.Largest))
	if in.Coverage != nil {
		line("coverage", coverage(in.Coverage))
	}
	if n := in.Normals; n != nil {
		line("normals", fmt.Sprintf("%.3f long on average, and off 1 by %.3f", n.MeanLength, n.MeanError))
	}
	for _, step := range plan {
		line("plan", step)
	}
	return out.String() + plaintext.Findings("warning: ", in.Warnings)
}

func coverage(c *diagnose.Coverage) string {
	var text strings.Builder
	for _, share := range c.Levels {
		fmt.Fprintf(&text, "%.1f%% ", 100*share)
	}
	levels := "by level"
	if c.Generated {
		levels = "by level, with generated mips"
	}
	return fmt.Sprintf("%s(of alpha from %g up, %s)", &text, c.Cutoff, levels)
}

// Transcodes returns a step of a plan for each format that a Basis Universal texture may become.
func Transcodes(all []sampler.Transcode, srgb bool) (steps []string) {
	for _, to := range all {
		twin := "which has an sRGB twin here"
		if !to.SRGBTwin {
			twin = "which has no sRGB twin here"
		}
		if !to.SRGBTwin && srgb {
			twin += ": decode in the shader"
		}
		steps = append(steps, fmt.Sprintf("on a GPU %s, transcode to %s, %s", to.GPUs, to.Layout, twin))
	}
	return steps
}
