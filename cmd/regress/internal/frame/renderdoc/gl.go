package renderdoc

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/gl"
)

// glDriver turns chunks back into OpenGL's calls.
//
// A chunk is named for the function that the program called, but has the arguments of its EXT_direct_state_access
// form, with RenderDoc's ids for names.
type glDriver struct {
	*gl.Tracker
	buffers    *buffers
	translated map[string]translation
	windows    map[uint64]bool // the ids that stand for framebuffer 0
}

func newGL(recorder *frame.Recorder, buffers *buffers, es bool) *glDriver {
	g := &glDriver{
		Tracker: gl.New(recorder), buffers: buffers,
		translated: map[string]translation{}, windows: map[uint64]bool{},
	}
	g.Partial = true
	if es {
		g.UseES()
	}
	return g
}

// A translation is the function that a chunk stands for, and which of its fields are the arguments.
type translation struct {
	function string
	fields   []string // nil for all, as they come
}

// translations are tried in order, on a chunk's name without its vendor.
var translations = []struct {
	pattern          *regexp.Regexp
	function, fields string
}{
	{regexp.MustCompile(`^gl(?:Multi)?Tex(?:ture)?StorageMem(\dD)$`), "glTextureStorageMem$1", ""},
	{regexp.MustCompile(`^gl(Compressed|Copy)?(?:Multi)?Tex(?:ture)?(Parameter.*|(?:Sub)?Image\dD.*|Storage\dD.*)$`),
		"gl${1}Texture${2}EXT", ""},
	{regexp.MustCompile(`^glGenerate.*Mipmap$`), "glGenerateTextureMipmap", "texture"},
	{regexp.MustCompile(`^glCreateTextures$`), "glCreateTextures", "target n texture"},
	{regexp.MustCompile(`^gl(Named)?FramebufferTexture(Multi.*)$`), "glFramebufferTexture",
		"target attachment texture level"},
	{regexp.MustCompile(`^gl(Named)?FramebufferTexture.*$`), "glNamedFramebufferTexture",
		"framebuffer attachment texture level"},
	{regexp.MustCompile(`^gl(Named)?FramebufferRenderbuffer$`), "glNamedFramebufferRenderbuffer", ""},
	{regexp.MustCompile(`^gl(Named)?RenderbufferStorage.*$`), "glNamedRenderbufferStorage",
		"renderbuffer internalformat width height"},
	{regexp.MustCompile(`^gl(Named)?(Framebuffer)?DrawBuffer(s?)$`), "glNamedFramebufferDrawBuffer$3", ""},
	{regexp.MustCompile(`^glClear(Buffer|NamedFramebuffer)(fv|iv|uiv|fi)$`),
		"glClearNamedFramebufferfv", "framebuffer"},
	{regexp.MustCompile(`^glBlit(Named)?Framebuffer$`), "glBlitNamedFramebuffer", ""},
	{regexp.MustCompile(`^gl(Program)?Uniform1iv?$`), "glProgramUniform1iv", "Program location count values"},
	{regexp.MustCompile(`^glShaderSource$`), "glShaderSource", "shader count sources"},
	{regexp.MustCompile(`^glDetachShader$`), "", ""}, // it is recorded with the program, and not in its place
}

var vendor = regexp.MustCompile(`(EXT|ARB|OES|KHR|NV|OVR)$`)

func (g *glDriver) translate(chunk string) translation {
	const most = 1 << 14
	t, seen := g.translated[chunk]
	if seen {
		return t
	}
	t.function = chunk
	bare := vendor.ReplaceAllString(chunk, "")
	for _, row := range translations {
		if row.pattern.MatchString(bare) {
			t.function = row.pattern.ReplaceAllString(bare, row.function)
			if row.fields != "" {
				t.fields = strings.Fields(row.fields)
			}
			break
		}
	}
	if len(g.translated) < most {
		g.translated[chunk] = t
	}
	return t
}

// wants also takes the chunks that switch to another context, which hold all its state.
func (g *glDriver) wants(chunk string) bool {
	return strings.HasPrefix(chunk, "Internal::") || strings.Contains(chunk, "MakeC") ||
		strings.HasPrefix(chunk, "gl") && g.Wants(g.translate(chunk).function)
}

func (g *glDriver) call(function string, args ...call.Value) {
	g.Do(&call.Call{Name: function, Args: args})
}

func (g *glDriver) do(chunk *call.Call) {
	switch {
	case chunk.Name == initialContents:
		g.restore(chunk)
	case chunk.Field("state").Kind == call.Struct:
		g.restoreContext(chunk.Field("state"))
	case strings.HasSuffix(chunk.Name, "Context Configuration"):
		g.windows[chunk.Field("FBO").Uint()] = true
	case chunk.Name == "glObjectLabel" || chunk.Name == "glObjectLabelKHR" || chunk.Name == "glLabelObjectEXT":
		g.Label(chunk.Field("Resource").Uint(), chunk.Field("Label").Text)
	case chunk.Name == "glBindFramebuffer" || chunk.Name == "glBindFramebufferEXT":
		g.bindFramebuffer(chunk.Field("target"), chunk.Field("framebuffer"))
	case strings.HasPrefix(chunk.Name, "gl"):
		g.forward(chunk)
	}
}

func (g *glDriver) bindFramebuffer(target, id call.Value) {
	if g.windows[id.Uint()] {
		id = call.Int(0)
	}
	g.call("glBindFramebuffer", target, id)
}

func (g *glDriver) forward(chunk *call.Call) {
	t := g.translate(chunk.Name)
	c := call.Call{Name: t.function}
	for _, v := range chunk.Args {
		if v.Name != "" && v.Name != "UnpackBufBound" { // the unnamed one is the call stack
			c.Args = append(c.Args, v)
		}
	}
	if len(c.Args) > 0 { // a new object's id comes last
		c.Result = c.Args[len(c.Args)-1]
	}
	if t.fields != nil {
		c.Args = nil
		for _, field := range t.fields {
			c.Args = append(c.Args, chunk.Field(field))
		}
	}
	if c.Arg(1).Name == "target" && strings.HasSuffix(c.Name, "EXT") && strings.Contains(c.Name, "Texture") {
		g.settleTarget(&c)
	}
	g.Do(&c)
}

const (
	textureCube     = 0x8513
	firstFace       = 0x8515
	drawFramebuffer = 0x8CA9
)

// settleTarget mends a texture call's target. ARB_direct_state_access has none, and before the frame the six faces
// of a cube's level are recorded as one.
func (g *glDriver) settleTarget(c *call.Call) {
	switch target := c.Args[1].Uint(); {
	case target == 0:
		c.Name, c.Args = strings.TrimSuffix(c.Name, "EXT"), append(c.Args[:1], c.Args[2:]...)
	case target >= firstFace && target < firstFace+6:
		c.Args[1] = call.Int(textureCube)
	}
}

func (g *glDriver) restore(chunk *call.Call) {
	id := chunk.Field("id")
	switch chunk.Field("Type").Text {
	case "Texture":
		g.restoreTexture(id, chunk)
	case "Sampler":
		if state := chunk.Field("SamplerState"); state.Field("valid").Bool() {
			restoreParameters(state, func(key, v call.Value) { g.call("glSamplerParameterfv", id, key, v) })
		}
	case "Program":
		g.restoreProgram(id, chunk.Field("ProgramUniforms", "ValueUniforms"))
	case "Framebuffer":
		g.restoreFramebuffer(id, chunk.Field("FramebufferState"))
	case "Program Pipeline":
		// RenderDoc's stages are vertex, tessellation control and evaluation, geometry, fragment and compute.
		for i, bit := range []int64{0x1, 0x8, 0x10, 0x4, 0x2, 0x20} {
			if state := chunk.Field("ProgramPipelineState"); state.Field("valid").Bool() {
				g.call("glUseProgramStages", id, call.Int(bit), state.Field("programs").At(i))
			}
		}
	}
}

// parameters are the fields of a snapshot, and their keys.
var parameters = map[string]int64{
	"magFilter": 0x2800, "minFilter": 0x2801, "border": 0x1004, "minLod": 0x813A, "maxLod": 0x813B,
	"baseLevel": 0x813C, "maxLevel": 0x813D, "lodBias": 0x8501, "maxAniso": 0x84FE, "compareMode": 0x884C,
	"compareFunc": 0x884D, "srgbDecode": 0x8A48, "seamless": 0x884F,
}

func restoreParameters(state call.Value, set func(key, value call.Value)) {
	for _, field := range state.Items {
		if key, known := parameters[field.Name]; known {
			set(call.Int(key), field)
		}
	}
	for i, key := range []int64{0x8072, 0x2802, 0x2803} { // the order is r, s, t
		set(call.Int(key), state.Field("wrap").At(i))
	}
}

func (g *glDriver) restoreTexture(id call.Value, chunk *call.Call) {
	state := chunk.Field("TextureState")
	target, format := state.Field("type"), state.Field("internalformat")
	if format.IsNull() {
		return
	}
	restoreParameters(state, func(key, v call.Value) { g.call("glTextureParameterfvEXT", id, target, key, v) })
	image := g.Image(id.Uint())
	if image == nil || state.Field("isView").Bool() {
		return
	}
	// mips is what exists up to the max level. The creation calls may have shown more.
	for level := range state.Field("mips").Within(frame.MaxLevels) {
		size := func(name string) call.Value { return call.Int(int64(max(state.Field(name).Int()>>level, 1))) }
		g.call("glTextureImage3DEXT", id, target, call.Int(int64(level)), format,
			size("width"), size("height"), size("depth"))
	}
	faces := 1
	if target.Uint() == textureCube {
		faces = 6
	}
	g.buffers.survey(image, frame.FormatNamed(format.Text), chunk, func(i int) int { return i / faces })
}

var samplerShapes = map[string]frame.Shape{
	"1D": frame.Line, "1D_ARRAY": frame.LineArray, "2D": frame.Flat, "2D_ARRAY": frame.FlatArray, "3D": frame.Volume,
	"CUBE": frame.Cube, "CUBE_MAP_ARRAY": frame.CubeArray, "2D_RECT": frame.Rectangle,
}

func (g *glDriver) restoreProgram(id, uniforms call.Value) {
	var samplers []gl.ActiveSampler
	for _, u := range uniforms.All() {
		for i, v := range u.Field("Values").All() {
			_, suffix, _ := strings.Cut(v.Field("Type").Text, "SAMPLER_")
			shape, filtered := samplerShapes[strings.TrimSuffix(suffix, "_SHADOW")]
			if !filtered {
				continue
			}
			name := u.Field("Basename").Text
			if u.Field("IsArray").Bool() {
				name += fmt.Sprintf("[%d]", i)
			}
			samplers = append(samplers, gl.ActiveSampler{
				Name: name, Shape: shape, Location: v.Field("Location").Int(), Unit: v.Field("data").Int(),
			})
		}
	}
	g.SetSamplers(id.Uint(), samplers)
}

func (g *glDriver) restoreFramebuffer(id, state call.Value) {
	const colour, depth = 0x8CE0, 0x8D00
	if !state.Field("valid").Bool() {
		return
	}
	for i, point := range []int64{colour, colour + 1, colour + 2, colour + 3, colour + 4, colour + 5, colour + 6,
		colour + 7, depth} {
		attached := state.Field("Attachments").At(i)
		object := attached.Field("obj")
		if g.Image(object.Uint()) != nil {
			g.call("glNamedFramebufferTexture", id, call.Int(point), object, attached.Field("level"))
		} else {
			g.call("glNamedFramebufferRenderbuffer", id, call.Int(point), call.Value{}, object)
		}
	}
	g.call("glNamedFramebufferDrawBuffers", id, call.Value{}, state.Field("DrawBuffers"))
}

var (
	capabilities = map[string]int64{
		"GL_FRAMEBUFFER_SRGB": 0x8DB9, "GL_TEXTURE_CUBE_MAP_SEAMLESS": 0x884F, "GL_RASTERIZER_DISCARD": 0x8C89,
	}
	textureTargets = map[string]int64{
		"1D": 0x0DE0, "2D": 0x0DE1, "3D": 0x806F, "1D_ARRAY": 0x8C18, "2D_ARRAY": 0x8C1A, "RECTANGLE": 0x84F5,
		"CUBE_MAP": textureCube, "CUBE_MAP_ARRAY": 0x9009,
	}
)

func (g *glDriver) restoreContext(state call.Value) {
	const texture0 = 0x84C0
	for name, capability := range capabilities {
		g.call("glDisable", call.Int(capability))
		if state.Field(name).Bool() {
			g.call("glEnable", call.Int(capability))
		}
	}
	for name, target := range textureTargets {
		for unit, id := range state.Field("GL_TEXTURE_BINDING_" + name).All() {
			g.call("glBindMultiTextureEXT", call.Int(texture0+int64(unit)), call.Int(target), id)
		}
	}
	for unit, id := range state.Field("GL_SAMPLER_BINDING").All() {
		g.call("glBindSampler", call.Int(int64(unit)), id)
	}
	for unit, image := range state.Field("GL_IMAGE_BINDING").All() {
		g.call("glBindImageTexture", call.Int(int64(unit)), image.Field("res"), image.Field("level"),
			call.Value{}, call.Value{}, image.Field("access"))
	}
	g.call("glActiveTexture", state.Field("GL_ACTIVE_TEXTURE"))
	g.call("glUseProgram", state.Field("GL_CURRENT_PROGRAM"))
	g.call("glBindProgramPipeline", state.Field("GL_PROGRAM_PIPELINE_BINDING"))
	g.bindFramebuffer(call.Int(drawFramebuffer), state.Field("GL_DRAW_FRAMEBUFFER_BINDING"))
}
