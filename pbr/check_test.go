package pbr

import (
	"fmt"
	"testing"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestBadArgumentsAreNamed(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	panicOf := func(f func()) error { return fmt.Errorf("%v", testenv.Panic(f)) }
	ctx, cube, stack := t.Context(), Cube{Size: 4, Levels: 1}, new(span.Stack)
	_, sky := paintPanorama(8, func(vec.Vec3) vec.Vec3 { return vec.V3(1, 1, 1) })
	_, s := randomPoints(stack, 1)
	swapped, dst := cube, stack.Vec3().Set(vec.Vec3{})
	swapped.Baked.SwapFaces[1] = 6
	for _, c := range []struct {
		err   error
		cause string
	}{
		{errorOf(Bake(ctx, nil, cube)), "panorama is nil"},
		{errorOf(Bake(ctx, new(texture.Texture), cube)), "the panorama: "},
		{errorOf(Bake(ctx, sky, swapped)), "6 is not a"},
		{errorOf(NewTruth(ctx, nil, GLTF)), "panorama is nil"},
		{errorOf(NewTruth(ctx, sky, 9)), "9 is not a BRDF"},
		{errorOf(Project(nil, 4)), "panorama is nil"},
		{errorOf(Project(sky, 0)), "size of 0"},
		{errorOf(cube.Store(cubemap.New(4)[:5])), "level 0: a cube has 6 faces, not 5"},
		{errorOf(cube.Store(make(faces, 6))), "face 0 is nil"},
		{panicOf(func() { NewProbe(nil) }), "6 faces, not 0"},
		{panicOf(func() { NewProbe(cubemap.New(3)) }), "not a power of two"},
		{panicOf(func() { NewProbe(cubemap.New(2)).Level(ctx, 0, 1) }), "the size is 0"},
		{panicOf(func() { Probe{}.Level(ctx, 1, 1) }), "did not come from NewProbe"},
		{panicOf(func() { new(Truth).Shade(stack, dst, s) }), "did not come from NewTruth"},
		{panicOf(func() { new(Lighting).Shade(stack, dst, s) }), "Lighting has no Radiance"},
		{panicOf(func() { (&Lighting{Radiance: whiteSky{}}).Shade(stack, dst, s) }), "Lighting has no DFG"},
		{panicOf(func() { Directional{}.Add(stack, dst, Surface{}) }), "Surface has no Normal"},
		{panicOf(func() { NewLights(Punctual{}).Add(stack, dst, s, nil) }), "Surface has no Position"},
	} {
		testenv.WantError(t, c.err, c.cause)
	}
}
