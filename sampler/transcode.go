package sampler

import (
	"slices"
	"strings"

	"github.com/regress/regress/texture"
)

// A Transcode is a format that a loader turns a Basis Universal texture into.
type Transcode struct {
	GPUs     string         `json:"gpus"` // which get it, unless they get an earlier one
	Layout   texture.Layout `json:"format"`
	SRGBTwin bool           `json:"srgb_twin"` // whether it has one under the profile
}

// A target is a family of formats, and the APIs on which a GPU may offer it.
type target struct {
	gpus          string
	opaque, alpha texture.Layout // the second is empty if it cannot hold alpha
	offered       []API
	required      []API // where every GPU has it
	powerOfTwo    bool
}

var (
	toASTC = target{
		gpus: "with ASTC (most phones, Apple silicon)", opaque: "astc4x4", alpha: "astc4x4",
		offered: []API{Vulkan, Metal, WebGPU, WebGL1, WebGL2},
	}
	toBPTC = target{
		gpus: "with BPTC (desktops)", opaque: "bc7", alpha: "bc7",
		offered: []API{D3D11, Vulkan, Metal, WebGPU, WebGL1, WebGL2}, required: []API{GL, D3D12},
	}
	toETC2 = target{
		gpus: "with ETC2 (phones, Apple silicon)", opaque: "etc2rgb", alpha: "etc2rgba",
		offered: []API{Vulkan, Metal, WebGPU, WebGL1, WebGL2},
	}
	toETC1 = target{gpus: "with ETC1 (old Android phones)", opaque: "etc1", offered: []API{WebGL1}}
	toS3TC = target{
		gpus: "with S3TC (old desktops)", opaque: "bc1", alpha: "bc3",
		offered: []API{WebGL1, WebGL2}, required: []API{D3D11},
	}
	toPVRTC = target{
		gpus: "with PVRTC (old iPhones)", opaque: "pvrtc4", alpha: "pvrtc4a",
		offered: []API{Metal, WebGL1, WebGL2}, powerOfTwo: true,
	}
)

// preferences are the orders in which three.js's KTX2Loader tries targets, by codec.
var preferences = map[string][]target{
	"etc1s": {toETC2, toETC1, toBPTC, toS3TC, toPVRTC},
	"uastc": {toASTC, toBPTC, toETC2, toETC1, toS3TC, toPVRTC},
}

// Transcodes returns the formats that the profile's GPUs get for a Basis Universal texture, or nil for any other.
// A GPU gets the first that it has.
func (p Profile) Transcodes(t *texture.Texture) (all []Transcode) {
	targets := preferences[strings.TrimSuffix(string(t.Format.Layout), "a")]
	if targets == nil {
		return nil
	}
	add := func(gpus string, layout texture.Layout) {
		all = append(all, Transcode{gpus, layout, p.SRGB != SRGBNone && p.hasSRGBTwin(layout)})
	}
	for _, to := range targets {
		layout := to.opaque
		if t.Format.Channels() == 4 {
			layout = to.alpha
		}
		switch {
		case layout == "" || to.powerOfTwo && !isPowerOfTwo(t):
		case slices.Contains(to.required, p.API):
			add(to.gpus, layout)
			return all
		case slices.Contains(to.offered, p.API):
			add(to.gpus, layout)
		}
	}
	add("with none of those", texture.RGBA8)
	return all
}
