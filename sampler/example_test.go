package sampler_test

import (
	"fmt"
	"log"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A maximum LOD of 0 reads level 0, whatever the shader asks for.
func Example() {
	level := func(size int, red float32) []*texture.Image {
		return []*texture.Image{texture.Paint(size, size, func(_, _ int) vec.Vec4 { return vec.V4(red, 0, 0, 1) })}
	}
	t, err := texture.New(texture.Format{Layout: texture.RGBA32F}, level(4, 0), level(2, 1), level(1, 2))
	if err != nil {
		log.Fatal(err)
	}
	d3d11, err := sampler.ProfileNamed("d3d11")
	if err != nil {
		log.Fatal(err)
	}
	for _, state := range []sampler.State{{}, {MaxLOD: sampler.AtMost(0)}} {
		s, err := sampler.Bind(t, state, d3d11)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(s.Sample(sampler.Lookup{Kind: sampler.AtLevel, Coord: vec.V3(0.5, 0.5, 0), LOD: 1.5}).X)
		for _, finding := range sampler.Lint(state, d3d11, t) {
			fmt.Println(finding.Name+":", finding.Fix)
		}
	}
	// Output:
	// 1.5
	// 0
	// max-lod-zero: set MaxLOD to D3D11_FLOAT32_MAX
}
