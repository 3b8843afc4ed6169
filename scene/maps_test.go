package scene

import (
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/texture"
)

func TestSamplersOfOneImageShareItsMips(t *testing.T) {
	c, image := Default(), testenv.Must(LoadTexture(checker))
	var parts []gltf.Part
	for _, state := range []sampler.State{{Mip: sampler.MipNone}, {}, {AddressU: sampler.Clamp}} {
		material := new(gltf.Material)
		material.Maps[gltf.BaseColor] = &gltf.Map{Texture: image, State: state}
		parts = append(parts, gltf.Part{Primitive: &gltf.Primitive{Material: material}})
	}
	maps := testenv.Must(newMapBinder(t.Context(), &c, &binder{profile: c.Profile}, parts))
	var textures []*texture.Texture
	for _, part := range parts {
		key := maps.binding(part.Material.Maps[gltf.BaseColor], gltf.BaseColor)
		textures = append(textures, testenv.Must(maps.binder.plan(maps.texture(key), key.state)).Texture)
	}
	plain, repeated, clamped := textures[0].Levels, textures[1].Levels, textures[2].Levels
	if len(plain) != 1 || len(repeated) != image.FullChain() {
		t.Fatalf("got %d levels without a mip filter and %d with one", len(plain), len(repeated))
	}
	if &repeated[0][0] != &image.Levels[0][0] || &repeated[1][0] != &clamped[1][0] {
		t.Error("a level was copied")
	}
}
