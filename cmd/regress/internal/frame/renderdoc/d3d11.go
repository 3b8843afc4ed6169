package renderdoc

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/dxbc"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

// d3d11Driver follows a Direct3D 11 device. Its numbers are those of d3d11.h.
type d3d11Driver struct {
	recorder *frame.Recorder
	buffers  *buffers
	formats  frame.Formats

	textures map[uint64]*frame.View // the whole of each
	views    map[uint64]*frame.View
	samplers map[uint64]*frame.Sampler
	shaders  map[uint64]*d3d11Shader

	d3d11State
	saved  *d3d11State // while a command list runs
	events []string
}

// A d3d11Shader has no code if the export has no buffers.
type d3d11Shader struct{ code *dxbc.Shader }

func newD3D11(recorder *frame.Recorder, buffers *buffers) *d3d11Driver {
	return &d3d11Driver{
		recorder: recorder, buffers: buffers, textures: map[uint64]*frame.View{}, views: map[uint64]*frame.View{},
		samplers: map[uint64]*frame.Sampler{}, shaders: map[uint64]*d3d11Shader{},
	}
}

type d3d11Handler func(*d3d11Driver, *call.Call)

var d3d11Creations = map[string]d3d11Handler{
	"CreateTexture1D": createTexture(frame.Line),
	"CreateTexture2D": createTexture(frame.Flat),
	"CreateTexture3D": createTexture(frame.Volume),
	"GetBuffer":       (*d3d11Driver).getBuffer,

	"CreateShaderResourceView":  (*d3d11Driver).createView,
	"CreateRenderTargetView":    (*d3d11Driver).createView,
	"CreateDepthStencilView":    (*d3d11Driver).createView,
	"CreateUnorderedAccessView": (*d3d11Driver).createView,

	"CreateVertexShader":   (*d3d11Driver).createShader,
	"CreateHullShader":     (*d3d11Driver).createShader,
	"CreateDomainShader":   (*d3d11Driver).createShader,
	"CreateGeometryShader": (*d3d11Driver).createShader,
	"CreatePixelShader":    (*d3d11Driver).createShader,
	"CreateComputeShader":  (*d3d11Driver).createShader,

	"CreateSamplerState": (*d3d11Driver).createSampler,
	"SetDebugName":       (*d3d11Driver).setName,
	"Initial Contents":   (*d3d11Driver).restoreTexture,
}

// d3d11HandlerOf goes by a method's name alone, and takes CreateTexture2D1 and its like for what they extend.
func d3d11HandlerOf(chunk string) d3d11Handler {
	_, method, _ := strings.Cut(chunk, "::")
	method = strings.TrimSuffix(method, "1")
	switch {
	case strings.HasPrefix(method, "Draw"):
		return (*d3d11Driver).draw
	case strings.HasPrefix(method, "Dispatch"):
		return (*d3d11Driver).dispatch
	case d3d11Creations[method] != nil:
		return d3d11Creations[method]
	}
	return d3d11Commands[method]
}

func (d *d3d11Driver) wants(chunk string) bool { return d3d11HandlerOf(chunk) != nil }

func (d *d3d11Driver) do(chunk *call.Call) { d3d11HandlerOf(chunk.Name)(d, chunk) }

func (d *d3d11Driver) addTexture(id uint64, desc call.Value, shape frame.Shape) *frame.View {
	const cube = 0x4
	image := &frame.Image{ID: fmt.Sprint("texture ", id), Storage: frame.Storage{
		Width:  desc.Field("Width").Within(frame.MaxSide),
		Height: max(desc.Field("Height").Within(frame.MaxSide), 1),
		Depth:  max(desc.Field("Depth").Within(frame.MaxSide), 1),
	}}
	image.Levels = cmp.Or(desc.Field("MipLevels").Within(frame.MaxLevels), image.FullChain())
	switch {
	case desc.Field("SampleDesc", "Count").Int() > 1:
		shape = frame.Unfiltered
	case desc.Field("MiscFlags").Uint()&cube != 0:
		shape = frame.Cube
	}
	d.textures[id] = &frame.View{Image: image, Shape: shape, Format: d.formats.Named(desc.Field("Format").Text)}
	return d.textures[id]
}

func createTexture(shape frame.Shape) d3d11Handler {
	return func(d *d3d11Driver, c *call.Call) {
		d.survey(d.addTexture(c.Field("pTexture").Uint(), c.Field("Descriptor"), shape), c)
	}
}

func (d *d3d11Driver) getBuffer(c *call.Call) {
	image := d.addTexture(c.Field("SwapbufferID").Uint(), c.Field("BackbufferDescriptor"), frame.Flat).Image
	image.ID, image.Window = "the window", true
}

func (d *d3d11Driver) restoreTexture(c *call.Call) {
	if whole := d.textures[c.Field("id").Uint()]; whole != nil {
		whole.Image.Zeros = 0
		d.survey(whole, c)
	}
}

func (d *d3d11Driver) survey(whole *frame.View, c *call.Call) {
	d.buffers.survey(whole.Image, whole.Format, c, func(i int) int { return i % whole.Image.Levels })
}

var d3d11Shapes = map[string]frame.Shape{
	"Texture1D": frame.Line, "Texture1DArray": frame.LineArray, "Texture2D": frame.Flat,
	"Texture2DArray": frame.FlatArray, "Texture3D": frame.Volume, "TextureCube": frame.Cube,
	"TextureCubeArray": frame.CubeArray, "Texture2DMS": frame.Unfiltered, "Texture2DMSArray": frame.Unfiltered,
}

func (d *d3d11Driver) createView(c *call.Call) {
	whole, desc := d.textures[c.Field("pResource").Uint()], c.Field("pDesc")
	if whole == nil {
		return
	}
	view := *whole
	if desc.Field("Format").Bool() {
		view.Format = d.formats.Named(desc.Field("Format").Text)
	}
	for _, field := range desc.Items {
		if shape, known := d3d11Shapes[field.Name]; known {
			view.Shape = shape
			first := max(field.Field("MostDetailedMip").Uint(), field.Field("MipSlice").Uint()) // it has only one
			view.First = int(min(first, frame.MaxLevels))
			view.Count = field.Field("MipLevels").Within(frame.MaxLevels)
		}
	}
	if view.First < view.Image.Levels {
		d.views[c.Field("pView").Uint()] = &view
	}
}

func (d *d3d11Driver) createShader(c *call.Call) {
	d.shaders[c.Field("pShader").Uint()] = &d3d11Shader{dxbc.Parse(d.buffers.read(c.Field("pShaderBytecode"), maxCode))}
}

var d3d11Addresses = map[int]sampler.Address{
	2: sampler.Mirror, 3: sampler.Clamp, 4: sampler.Border, 5: sampler.MirrorOnce,
}

func (d *d3d11Driver) createSampler(c *call.Call) {
	const mipLinear, magLinear, minLinear, anisotropic, reductionShift = 0x1, 0x4, 0x10, 0x40, 7
	desc, id := c.Field("Descriptor"), c.Field("pState").Uint()
	filter := desc.Field("Filter").Uint()
	border := func(channel int) float32 { return desc.Field("BorderColor").At(channel).Float32() }
	s := sampler.State{
		AddressU: d3d11Addresses[desc.Field("AddressU").Int()], AddressV: d3d11Addresses[desc.Field("AddressV").Int()],
		AddressW: d3d11Addresses[desc.Field("AddressW").Int()],
		Border:   vec.V4(border(0), border(1), border(2), border(3)),
		Bias:     desc.Field("MipLODBias").Float32(), MinLOD: desc.Field("MinLOD").Float32(),
	}
	if highest := desc.Field("MaxLOD").Float32(); highest < math.MaxFloat32 {
		s.MaxLOD = sampler.AtMost(highest)
	}
	if filter&mipLinear == 0 {
		s.Mip = sampler.MipNearest
	}
	if filter&magLinear == 0 {
		s.Mag = sampler.Nearest
	}
	if filter&minLinear == 0 {
		s.Min = sampler.Nearest
	}
	if filter&anisotropic != 0 {
		s.MaxAnisotropy = float32(desc.Field("MaxAnisotropy").Within(16))
	}
	switch filter >> reductionShift & 3 {
	case 1:
		s.Comparison = sampler.Comparison(desc.Field("ComparisonFunc").Within(int(sampler.Always)))
	case 2:
		s.Reduction = sampler.Minimum
	case 3:
		s.Reduction = sampler.Maximum
	}
	d.samplers[id] = &frame.Sampler{Name: fmt.Sprint("sampler ", id), State: s}
}

func (d *d3d11Driver) setName(c *call.Call) {
	id, name := c.Field("pResource").Uint(), c.Field("Name").Text
	switch {
	case d.textures[id] != nil:
		d.textures[id].Image.Label = name
	case d.views[id] != nil:
		d.views[id].Image.Label = cmp.Or(d.views[id].Image.Label, name)
	case d.samplers[id] != nil:
		d.samplers[id].Name = "sampler " + name
	}
}
