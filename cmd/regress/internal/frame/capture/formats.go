package capture

import (
	"context"
	"errors"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/apitrace"
	"github.com/regress/regress/cmd/regress/internal/frame/gfxreconstruct"
	"github.com/regress/regress/cmd/regress/internal/frame/renderdoc"
	"github.com/regress/regress/cmd/regress/internal/frame/spector"
)

// formats are tried in order. Those that have no signature come last.
var formats = []format{
	{"RenderDoc", starts("RDOC"), renderdoc.ReadRDC},
	{"RenderDoc", renderdoc.IsXML, renderdoc.ReadXML},
	{"RenderDoc", renderdoc.IsBuffers,
		refuse("this holds the buffers of a RenderDoc export: lint the .zip.xml beside it")},
	{"GFXReconstruct", starts("GFXR"), gfxreconstruct.ReadGFXR},
	{"GFXReconstruct", gfxreconstruct.IsJSON, gfxreconstruct.ReadJSON},
	{"Spector.js", spector.Is, spector.Read},
	{"WebGPU Inspector", starts("WGPUCAP"),
		refuse(`this is a capture of "WebGPU", which cannot be linted; its sampler descriptions can be, as files`)},
	{"apitrace", apitrace.Matches, apitrace.Read},
}

func refuse(why string) func(context.Context, frame.Source, *frame.Recorder) error {
	return func(context.Context, frame.Source, *frame.Recorder) error { return errors.New(why) }
}
