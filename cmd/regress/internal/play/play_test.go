package play_test

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/amber"
	"github.com/regress/regress/cmd/regress/internal/play"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
)

func needTools(t *testing.T) { testenv.Tools(t, "glslangValidator", "spirv-as") }

func parse(text string) *amber.Script {
	return testenv.Must(amber.Parse("#!amber\n"+text, func(string) ([]byte, error) { return nil, fs.ErrNotExist }))
}

func mustPass(t *testing.T, text string, options play.Options) play.Result {
	t.Helper()
	result, err := play.Run(t.Context(), parse(text), options)
	if err != nil || result.Failures != nil || result.Expectations == 0 {
		t.Fatalf("%v, with failures %v in %d expectations", err, result.Failures, result.Expectations)
	}
	return result
}

// depthOnly needs no compiler.
const depthOnly = `SHADER vertex v PASSTHROUGH
BUFFER corners DATA_TYPE R16G16B16_SSCALED DATA -1 -1 1  -1 3 1  0 -1 1 END
BUFFER tests FORMAT D16_UNORM_S8_UINT
PIPELINE graphics p
	ATTACH v
	VERTEX_DATA corners LOCATION 0
	FRAMEBUFFER_SIZE 2 1
	BIND BUFFER tests AS depth_stencil
	DEPTH TEST on WRITE on END
	STENCIL front_and_back TEST on PASS_OP replace REFERENCE 9 END
END
`

func TestAPipelineWithNoFragmentShaderWritesOnlyDepthAndStencil(t *testing.T) {
	t.Setenv("PATH", "")
	script := parse(depthOnly + `CLEAR_COLOR p 1 2 3 4
		CLEAR_DEPTH p 0.0
		CLEAR_STENCIL p 5
		CLEAR p
		RUN p DRAW_ARRAY AS TRIANGLE_LIST`)
	testenv.Must(play.Run(t.Context(), script, play.Options{}))
	if got := script.Buffers["tests"].Data; !slices.Equal(got, []byte{255, 255, 0, 0, 9, 5}) {
		t.Errorf("the depths and then the stencil values are %v", got)
	}
	if got := script.Buffers["framebuffer"].Data; !slices.Equal(got, []byte{3, 2, 1, 4, 3, 2, 1, 4}) {
		t.Errorf("the colours are %v", got)
	}
}

func TestARepeatedExpectationFailsOnceAndStopsNothing(t *testing.T) {
	result := testenv.Must(play.Run(t.Context(), parse(`BUFFER b DATA_TYPE uint8 DATA 1 END
		REPEAT 3
			EXPECT b IDX 0 EQ 2
		END
		EXPECT b IDX 0 EQ 1
		EXPECT b IDX 0 EQ 3`), play.Options{}))
	want := []play.Failure{{4, "b has 1 at byte 0, not 2"}, {7, "b has 1 at byte 0, not 3"}}
	if result.Expectations != 3 || !slices.Equal(result.Failures, want) {
		t.Errorf("result = %+v", result)
	}
}

func TestWhatCannotRun(t *testing.T) {
	const indexed = "BUFFER i DATA_TYPE uint32 DATA 0 1 4000000000 END\nDERIVE_PIPELINE q FROM p\nINDEX_DATA i\nEND\n"
	for text, want := range map[string]string{
		strings.Replace(depthOnly, "D16_UNORM_S8_UINT", "R8_UINT", 1) + "CLEAR p": "line 13: the depth and stencil",
		depthOnly + "BUFFER framebuffer FORMAT R64_SFLOAT":                        `line 13: the format "R64_SFLOAT"`,
		depthOnly + "BUFFER framebuffer FORMAT R8_UINT SAMPLES 16\nCLEAR p":       "16 samples",
		depthOnly + indexed + "RUN q DRAW_ARRAY AS TRIANGLE_LIST INDEXED":         "over the limit",
	} {
		_, err := play.Run(t.Context(), parse(text), play.Options{})
		testenv.WantError(t, err, want)
	}
	_, err := play.Run(t.Context(), parse(depthOnly), play.Options{Textures: map[string]*texture.Texture{"test": nil}})
	testenv.WantError(t, err, `no image named "test"; the nearest is tests`)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := play.Run(ctx, parse(depthOnly+"CLEAR p"), play.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v after cancelling", err)
	}
}

func TestADrawReadsItsOwnAttachmentAsItWasBefore(t *testing.T) {
	needTools(t)
	result := mustPass(t, `SHADER vertex v PASSTHROUGH
SHADER fragment f GLSL
#version 450
layout(binding = 0) uniform isampler2D image;
layout(location = 0) out int result;
void main() { result = -texelFetch(image, ivec2(199 - int(gl_FragCoord.x), 0), 0).r; }
END
IMAGE row DATA_TYPE int32 DIM_2D WIDTH 200 HEIGHT 1 SERIES_FROM 16777217 INC_BY 1
SAMPLER s
PIPELINE graphics p
	ATTACH v
	ATTACH f
	FRAMEBUFFER_SIZE 200 1
	BIND BUFFER row AS color LOCATION 0
	BIND BUFFER row AS combined_image_sampler SAMPLER s DESCRIPTOR_SET 0 BINDING 0
END
RUN p DRAW_RECT POS 0 0 SIZE 200 1
EXPECT row IDX 0 EQ -16777416
EXPECT row IDX 796 EQ -16777217`, play.Options{Trace: &image.Point{X: 199}})
	if f := result.Fragments; len(f) != 1 || f[0].Line != 18 || f[0].Lookups[0].Line != 7 ||
		!slices.Equal(f[0].Outputs[0].Channels, []float64{-16777217}) {
		t.Errorf("fragments = %+v", f)
	}
}

func TestHLSLWithAnIncludeAndALocationWithNoData(t *testing.T) {
	needTools(t)
	result := mustPass(t, `VIRTUAL_FILE lib/stages.h
struct Stages { float4 position : SV_Position; [[vk::location(0)]] float4 colour : COLOR; };
END
SHADER vertex v HLSL
#include "lib/stages.h"
Stages main([[vk::location(0)]] float4 position : POSITION, [[vk::location(1)]] float4 tint : COLOR) {
	Stages s = {position, tint + float4(1, 0, 0, 0)};
	return s;
}
END
VIRTUAL_FILE lib/pixel.hlsl
#include "stages.h"
float4 main(Stages s) : SV_Target { return s.colour.grba; }
END
SHADER fragment f HLSL VIRTUAL_FILE lib/pixel.hlsl
BUFFER framebuffer FORMAT R8G8B8A8_UNORM
PIPELINE graphics p
	ATTACH v
	ATTACH f
END
RUN p DRAW_GRID POS 0 0 SIZE 250 125 CELLS 3 2
EXPECT framebuffer IDX 0 0 SIZE 250 125 EQ_RGBA 0 255 0 255
EXPECT framebuffer IDX 0 125 SIZE 250 125 EQ_RGBA 0 0 0 0`, play.Options{})
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "tint") {
		t.Errorf("warnings = %q", result.Warnings)
	}
}

func TestAReplacedStorageImageIsEachScriptsOwn(t *testing.T) {
	needTools(t)
	counter := &texture.Texture{
		Format: texture.Format{Layout: "r32ui"}, Width: 1, Height: 1, Depth: 1, Faces: 1, Layers: 1,
		Levels: [][]byte{{7, 0, 0, 0}},
	}
	for range 2 {
		mustPass(t, `SHADER compute c GLSL
#version 450
layout(binding = 0, r32ui) uniform uimage2D counter;
layout(binding = 1) buffer Block { uint before; };
void main() { before = imageAtomicAdd(counter, ivec2(0), 1); }
END
IMAGE counter FORMAT R32_UINT WIDTH 1
BUFFER before DATA_TYPE uint32 DATA 0 END
PIPELINE compute p
	ATTACH c
	BIND BUFFER counter AS storage_image DESCRIPTOR_SET 0 BINDING 0
	BIND BUFFER before AS storage DESCRIPTOR_SET 0 BINDING 1
END
RUN p 2 1 1
EXPECT before IDX 0 EQ 8`, play.Options{Textures: map[string]*texture.Texture{"counter": counter}})
	}
}
