package fit

import (
	"cmp"
	"math"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// A Guess is one account of how a screenshot was drawn.
type Guess struct {
	// What healthy engines differ in.
	Engine pbr.Engine
	Sun    float32 // the share of a small sun that survived the engine's bake
	Soft   bool    // its sharpest level is blurred to about a pixel of the sphere, as by a small cube or by derivatives

	Pose   Pose
	Clamp  float32 // on the panorama; 0 for none
	Lookup Lookup
	scene.Curves
	NoDiffuse, FlippedTable, GammaMips bool
}

// A Pose is how the environment is placed: flipped, mirrored along x, and then turned about +Y.
type Pose struct {
	Flipped, Mirrored bool
	Turn              float32 // degrees, above -180 and at most 180
}

func (p Pose) turned(degrees float32) Pose {
	p.Turn = wrap(p.Turn+degrees, 360)
	return p
}

// wrap returns the remainder that is nearest to 0.
func wrap(x, period float32) float32 { return x + float32(period*vec.Floor(0.5-x/period)) }

// toEnvironment takes the world's directions to the environment's.
func (p Pose) toEnvironment() vec.Mat4 {
	sign := map[bool]float32{false: 1, true: -1}
	sin, cos := vec.SinCos(-p.Turn * (math.Pi / 360))
	return vec.Scaling(vec.V3(sign[p.Mirrored], sign[p.Flipped], 1)).Mul(vec.Rotation(vec.V4(0, sin, 0, cos)))
}

// TurnFrom returns the degrees that are left over once p is flipped and mirrored
// like base. A mirror may be along x or z, in the world's axes or the panorama's.
func (p Pose) TurnFrom(base Pose) float32 {
	if p.Mirrored == base.Mirrored {
		return wrap(p.Turn-base.Turn, 360)
	}
	own, world := wrap(p.Turn-base.Turn, 180), wrap(p.Turn+base.Turn, 180)
	if vec.Abs(world) < 3 {
		return world
	}
	return own
}

// A Lookup is what goes wrong between a roughness and the levels that are read.
type Lookup struct {
	Linear               bool // the shader spreads roughness evenly over the levels, however they were baked
	Power, Scale, Offset float32
	MaxLOD               sampler.Limit
	Nearest              Rounding
	Seams                sampler.Seams
}

// A Rounding is what is added to a level before its fraction is dropped. Zero blends two levels instead.
type Rounding float32

const (
	tiesDown Rounding = 0.499
	tiesUp   Rounding = 0.501
	down     Rounding = 0.001
)

// alwaysLevelZero is the offset of a shader that asks for level 0 whatever the roughness.
const alwaysLevelZero = -16

var rightLookup = Lookup{Power: 1, Scale: 1}

// IsStuck reports whether only level 0 is ever read.
func (l Lookup) IsStuck() bool { return l.MaxLOD.Value() == 0 || l.Offset == alwaysLevelZero }

// settle does the sampler's part.
func (l Lookup) settle(lod float32, c pbr.Cube) float32 {
	lod = vec.Clamp(lod, 0, min(l.MaxLOD.Value(), float32(c.Levels-1)))
	if l.Nearest != 0 {
		return vec.Floor(lod + float32(l.Nearest))
	}
	return lod
}

// Faulty returns the engine with the guess's faults in it.
func (g *Guess) Faulty() pbr.Engine {
	e := g.Engine
	e.ReadPower, e.ReadScale, e.ReadOffset, e.FlippedRead, e.GammaMips = g.Lookup.Power, g.Lookup.Scale, g.Lookup.Offset, g.FlippedTable, g.GammaMips
	if g.Lookup.Linear {
		e.Read = pbr.MapLinear
	}
	if g.NoDiffuse {
		e.Diffuse = pbr.NoDiffuse
	}
	return e
}

// blur returns how rough the light is that a surface of roughness r reads, in stops.
func (g *Guess) blur(r float32) float32 {
	e, baked := g.Faulty(), levelRoughness(g.Engine.Cube)
	lod := g.Lookup.settle(float32(e.Read.Level(vec.Pow(r, e.ReadPower), e.Cube)*e.ReadScale)+e.ReadOffset, e.Cube)
	return vec.Log2(0.05 + vec.Lerp(baked[int(lod)], baked[min(int(lod)+1, e.Levels-1)], lod-vec.Floor(lod)))
}

// stretch returns how many times as rough as it should be the lookup makes the middle of the range, in stops.
func (g *Guess) stretch() (stops float32) {
	blended, right := *g, *g
	blended.Lookup.Nearest, blended.Lookup.Seams, right.Lookup = 0, sampler.Seamless, rightLookup
	if blended.Lookup == rightLookup {
		return 0
	}
	middle := [...]float32{0.25, 0.375, 0.5, 0.625, 0.75}
	for _, r := range middle {
		stops += blended.blur(r) - right.blur(r)
	}
	return stops / float32(len(middle))
}

// Intended returns what a case asks for, but for faults in its lookup.
func Intended(c scene.Case) Guess {
	env := c.Environment
	g := Guess{
		Engine: unfloored(c.Engine), Sun: 1, Clamp: env.Clamp, Lookup: rightLookup, Curves: c.Curves,
		Pose: Pose{Flipped: env.FlipY != (env.Mirror == scene.AxisY), Mirrored: env.Mirror == scene.AxisX || env.Mirror == scene.AxisZ}.turned(env.Turn),
	}
	if env.Mirror == scene.AxisZ {
		g.Pose = g.Pose.turned(180)
	}
	if env.OwnTurn {
		g.Pose = g.Pose.turned(c.Engine.OwnTurn)
	}
	g.Exposure = cmp.Or(g.Exposure*env.Intensity, 1)
	if !isHealthy(g.Engine) {
		g.Engine = pbr.Engines()[0]
	}
	return g
}

// isHealthy leaves out the engines that have no lookup, or a famously wrong one.
func isHealthy(e pbr.Engine) bool {
	return e.Integral == pbr.SplitSum && e.Name != "godot-4.0-beta7" && e.Diffuse != pbr.NoDiffuse
}
