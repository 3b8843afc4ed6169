package vulkan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

type image struct {
	frame.Image
	format frame.Format
	layers int
}

// Image returns an image with its format and its number of layers, or nil.
func (t *Tracker) Image(handle uint64) (_ *frame.Image, _ frame.Format, layers int) {
	if x := t.images[handle]; x != nil {
		return &x.Image, x.format, x.layers
	}
	return nil, frame.Format{}, 0
}

var imageCalls = map[string]handler{
	"vkCreateImage":        (*Tracker).createImage,
	"vkCreateImageView":    (*Tracker).createView,
	"vkCreateSampler":      (*Tracker).createSampler,
	"vkCreateSwapchain":    (*Tracker).createSwapchain,
	"vkGetSwapchainImages": (*Tracker).getSwapchainImages,
	"vkDestroyImage":       func(t *Tracker, c *call.Call) { delete(t.images, c.Field("image").Uint()) },
	"vkDestroyImageView":   func(t *Tracker, c *call.Call) { delete(t.views, c.Field("imageView").Uint()) },
	"vkDestroySampler":     func(t *Tracker, c *call.Call) { delete(t.samplers, c.Field("sampler").Uint()) },

	"vkSetDebugUtilsObjectName":  setName("objectHandle"),
	"vkDebugMarkerSetObjectName": setName("object"),

	"vkCmdCopyBufferToImage":  copyTo("", "imageSubresource"),
	"vkCmdCopyBufferToImage2": copyTo("pCopyBufferToImageInfo", "imageSubresource"),
	"vkCmdCopyImage":          copyTo("", "dstSubresource"),
	"vkCmdCopyImage2":         copyTo("pCopyImageInfo", "dstSubresource"),
	"vkCmdBlitImage":          copyTo("", "dstSubresource"),
	"vkCmdBlitImage2":         copyTo("pBlitImageInfo", "dstSubresource"),
	"vkCmdResolveImage":       copyTo("", "dstSubresource"),
	"vkCmdResolveImage2":      copyTo("pResolveImageInfo", "dstSubresource"),

	"vkCmdClearColorImage":        (*Tracker).clearImage,
	"vkCmdClearDepthStencilImage": (*Tracker).clearImage,
}

const (
	usageStorage      = 0x8
	usageHostTransfer = 0x400000
	createAlias       = 0x400
)

func (t *Tracker) createImage(c *call.Call) {
	info, handle := c.Field("pCreateInfo"), c.Field("pImage").Uint()
	extent := info.Field("extent")
	x := &image{
		format: t.formats.Named(info.Field("format").Text),
		layers: info.Field("arrayLayers").Within(frame.MaxSide),
	}
	x.ID = fmt.Sprint("image ", handle)
	x.Storage = frame.Storage{
		Width:  extent.Field("width").Within(frame.MaxSide),
		Height: extent.Field("height").Within(frame.MaxSide),
		Depth:  extent.Field("depth").Within(frame.MaxSide),
		Levels: info.Field("mipLevels").Within(frame.MaxLevels),
	}
	writtenUnseen := info.Field("usage").Uint()&(usageStorage|usageHostTransfer) != 0 ||
		info.Field("flags").Uint()&createAlias != 0 || info.Field("tiling").Text != "VK_IMAGE_TILING_OPTIMAL" ||
		chained(info, "handleTypes").Bool()
	x.Tracked = !t.Partial && !writtenUnseen
	t.images[handle] = x
}

func (t *Tracker) createSwapchain(c *call.Call) {
	info := c.Field("pCreateInfo")
	x := image{format: t.formats.Named(info.Field("imageFormat").Text), layers: 1}
	x.ID, x.Storage = "the window", frame.Storage{Levels: 1, Window: true}
	t.swapchains[c.Field("pSwapchain").Uint()] = x
}

func (t *Tracker) getSwapchainImages(c *call.Call) {
	for _, handle := range c.Field("pSwapchainImages").All() {
		if t.images[handle.Uint()] == nil {
			t.images[handle.Uint()] = new(t.swapchains[c.Field("swapchain").Uint()])
		}
	}
}

var viewShapes = map[string]frame.Shape{
	"1D": frame.Line, "2D": frame.Flat, "3D": frame.Volume, "CUBE": frame.Cube,
	"1D_ARRAY": frame.LineArray, "2D_ARRAY": frame.FlatArray, "CUBE_ARRAY": frame.CubeArray,
}

func (t *Tracker) createView(c *call.Call) {
	info := c.Field("pCreateInfo")
	x, levels := t.images[info.Field("image").Uint()], info.Field("subresourceRange")
	if x == nil {
		return
	}
	t.views[c.Field("pView").Uint()] = &frame.View{
		Image:  &x.Image,
		Shape:  viewShapes[strings.TrimPrefix(info.Field("viewType").Text, "VK_IMAGE_VIEW_TYPE_")],
		Format: t.formats.Named(info.Field("format").Text),
		First:  levels.Field("baseMipLevel").Within(frame.MaxLevels),
		Count:  levels.Field("levelCount").Within(frame.MaxLevels),
	}
}

var (
	addresses = map[string]sampler.Address{
		"MIRRORED_REPEAT": sampler.Mirror, "CLAMP_TO_EDGE": sampler.Clamp, "CLAMP_TO_BORDER": sampler.Border,
		"MIRROR_CLAMP_TO_EDGE": sampler.MirrorOnce,
	}
	comparisons = map[string]sampler.Comparison{
		"NEVER": sampler.Never, "LESS": sampler.Less, "EQUAL": sampler.Equal, "LESS_OR_EQUAL": sampler.LessEqual,
		"GREATER": sampler.Greater, "NOT_EQUAL": sampler.NotEqual, "GREATER_OR_EQUAL": sampler.GreaterEqual,
		"ALWAYS": sampler.Always,
	}
	filters    = map[string]sampler.Filter{"VK_FILTER_NEAREST": sampler.Nearest}
	mipFilters = map[string]sampler.MipFilter{"VK_SAMPLER_MIPMAP_MODE_NEAREST": sampler.MipNearest}
	reductions = map[string]sampler.Reduction{"MIN": sampler.Minimum, "MAX": sampler.Maximum}
	borders    = map[string]vec.Vec4{"OPAQUE_BLACK": vec.V4(0, 0, 0, 1), "OPAQUE_WHITE": vec.V4(1, 1, 1, 1)}
)

func (t *Tracker) createSampler(c *call.Call) {
	const nonSeamless = 0x4
	info, handle := c.Field("pCreateInfo"), c.Field("pSampler").Uint()
	address := func(axis string) sampler.Address {
		return addresses[strings.TrimPrefix(info.Field("addressMode"+axis).Text, "VK_SAMPLER_ADDRESS_MODE_")]
	}
	_, border, _ := strings.Cut(info.Field("borderColor").Text, "T_") // after FLOAT_ or INT_
	s := sampler.State{
		Min: filters[info.Field("minFilter").Text], Mag: filters[info.Field("magFilter").Text],
		Mip:      mipFilters[info.Field("mipmapMode").Text],
		AddressU: address("U"), AddressV: address("V"), AddressW: address("W"), Border: borders[border],
		Bias: info.Field("mipLodBias").Float32(), MinLOD: info.Field("minLod").Float32(),
		Reduction:    reductions[strings.TrimPrefix(chained(info, "reductionMode").Text, "VK_SAMPLER_REDUCTION_MODE_")],
		Unnormalized: info.Field("unnormalizedCoordinates").Bool(),
	}
	// JSON has no number for infinity.
	if highest := info.Field("maxLod"); highest.Kind == call.Real || highest.Kind == call.Whole {
		s.MaxLOD = sampler.AtMost(highest.Float32())
	}
	if info.Field("anisotropyEnable").Bool() {
		s.MaxAnisotropy = float32(info.Field("maxAnisotropy").Within(16))
	}
	if info.Field("compareEnable").Bool() {
		s.Comparison = comparisons[strings.TrimPrefix(info.Field("compareOp").Text, "VK_COMPARE_OP_")]
	}
	if info.Field("flags").Uint()&nonSeamless != 0 {
		s.Seamless = sampler.PerFace
	}
	t.samplers[handle] = &frame.Sampler{Name: fmt.Sprint("sampler ", handle), State: s}
}

func setName(field string) handler {
	return func(t *Tracker, c *call.Call) {
		handle, name := c.Field("pNameInfo", field).Uint(), c.Field("pNameInfo", "pObjectName").Text
		switch {
		case t.images[handle] != nil:
			t.images[handle].Label = name
		case t.views[handle] != nil:
			t.views[handle].Image.Label = cmp.Or(t.views[handle].Image.Label, name)
		case t.samplers[handle] != nil:
			t.samplers[handle].Name = "sampler " + name
		}
	}
}

// copyTo follows a copy whose arguments are in the call itself, or in a structure of it.
func copyTo(structure, subresource string) handler {
	return func(t *Tracker, c *call.Call) {
		args := call.Value{Items: c.Args}
		if structure != "" {
			args = c.Field(structure)
		}
		var levels frame.Levels
		for _, region := range args.Field("pRegions").All() {
			levels |= frame.Level(region.Field(subresource, "mipLevel").Int())
		}
		from, to := t.images[args.Field("srcImage").Uint()], t.images[args.Field("dstImage").Uint()]
		if to == nil {
			return
		}
		t.record(c, func(*execution) {
			to.Write(levels)
			if from != nil {
				to.CopyFrom(&from.Image)
			}
		})
	}
}

func (t *Tracker) clearImage(c *call.Call) {
	var levels frame.Levels
	for _, r := range c.Field("pRanges").All() {
		first := r.Field("baseMipLevel").Within(frame.MaxLevels)
		levels |= frame.Span(first, first+cmp.Or(r.Field("levelCount").Within(frame.MaxLevels), frame.MaxLevels)-1)
	}
	if x := t.images[c.Field("image").Uint()]; x != nil {
		t.record(c, func(*execution) { x.Write(levels) })
	}
}
