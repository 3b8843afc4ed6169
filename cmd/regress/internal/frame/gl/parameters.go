package gl

import (
	"fmt"

	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

// parameters are a sampler object's state, or the same part of a texture's.
type parameters struct {
	name        string // empty for a texture's
	state       sampler.State
	test        sampler.Comparison
	compares    bool
	skipsDecode bool
}

func defaultParameters() parameters {
	return parameters{state: sampler.GL.Defaults(), test: sampler.LessEqual}
}

func (t *Tracker) sampler(name uint64) *parameters {
	return obtain(t.samplers, name, func() *parameters {
		p := defaultParameters()
		p.name = fmt.Sprint("sampler ", name)
		return &p
	})
}

var (
	addresses = map[uint64]sampler.Address{
		0x2901: sampler.Repeat, 0x8370: sampler.Mirror, 0x812F: sampler.Clamp, 0x2900: sampler.Clamp,
		0x812D: sampler.Border, 0x8743: sampler.MirrorOnce, 0x8742: sampler.MirrorOnce, 0x8912: sampler.MirrorOnce,
	}
	reductions = map[uint64]sampler.Reduction{0x8007: sampler.Minimum, 0x8008: sampler.Maximum}
)

// set follows glSamplerParameter. Like OpenGL, it ignores an enum that is not allowed.
func (p *parameters) set(key uint64, value call.Value) {
	s, enum := &p.state, value.Uint()
	setAddress := func(a *sampler.Address) {
		if mode, known := addresses[enum]; known {
			*a = mode
		}
	}
	switch key {
	case minFilter:
		if filters, err := sampler.FromGL(value.Int(), 0, 0, 0); err == nil && enum != 0 {
			s.Min, s.Mip = filters.Min, filters.Mip
		}
	case magFilter:
		if filters, err := sampler.FromGL(0, value.Int(), 0, 0); err == nil && enum != 0 {
			s.Mag = filters.Mag
		}
	case wrapS:
		setAddress(&s.AddressU)
	case wrapT:
		setAddress(&s.AddressV)
	case wrapR:
		setAddress(&s.AddressW)
	case borderColour:
		s.Border = vec.V4(value.At(0).Float32(), value.At(1).Float32(), value.At(2).Float32(), value.At(3).Float32())
	case minLOD:
		s.MinLOD = value.Float32()
	case maxLOD:
		s.MaxLOD = sampler.AtMost(value.Float32())
	case lodBias:
		s.Bias = value.Float32()
	case maxAnisotropy:
		s.MaxAnisotropy = float32(value.Within(16))
	case compareMode:
		p.compares = enum != 0
	case compareFunc:
		if enum >= never && enum < never+8 {
			p.test = sampler.Never + sampler.Comparison(enum-never)
		}
	case srgbDecode:
		p.skipsDecode = enum == skipDecode
	case reductionMode:
		s.Reduction = reductions[enum]
	case cubeSeamless:
		s.Seamless = sampler.PerFace
		if value.Bool() {
			s.Seamless = sampler.Seamless
		}
	}
}
