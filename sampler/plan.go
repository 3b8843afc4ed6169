package sampler

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/texture"
)

// SRGBSupport is what a device can do with sRGB textures.
type SRGBSupport uint8

const (
	SRGBFull          SRGBSupport = iota
	SRGBMipsWithAlpha             // it generates mips for SRGB8_ALPHA8 but not for SRGB8, as WebGL 2 does
	SRGBWithoutMips               // it generates none, as WebGL 1 with EXT_sRGB does
	SRGBNone                      // a shader must decode
)

var srgbNames = enum.Names[SRGBSupport]{"full", "mips_with_alpha", "without_mips", "none"}

func (s SRGBSupport) String() string { return srgbNames.Name(s) }

// UnmarshalText reads "full", "mips_with_alpha", "without_mips" or "none".
func (s *SRGBSupport) UnmarshalText(text []byte) error { return srgbNames.Parse(s, text) }

// A Plan is how an engine gets a texture onto a device: what to give Bind, and why.
type Plan struct {
	Texture *texture.Texture
	State   State
	Profile Profile
	Steps   []string
}

func (p *Plan) step(format string, args ...any) {
	p.Steps = append(p.Steps, fmt.Sprintf(format, args...))
}

// Plan uploads a texture as an engine would. It falls back where the device
// lacks the format, and generates mips if the state wants them and there are none.
func (p Profile) Plan(t *texture.Texture, state State) (plan Plan, err error) {
	if t == nil {
		return Plan{}, errNoTexture
	}
	if err := p.check(); err != nil {
		return Plan{}, err
	}
	plan = Plan{Texture: t, State: state, Profile: p}
	switch format := t.Format; {
	case format.SRGB && p.SRGB == SRGBNone:
		plan.Profile.DecodeLast, plan.Profile.EncodedMips = true, true
		if p.Curve == texture.SRGB {
			plan.Profile.Curve = texture.Gamma22
		}
		plan.step("there are no sRGB formats: upload as %s, and decode in the shader with pow(2.2), after filtering",
			format.Layout)
	case format.SRGB && format.Compressed() && !p.hasSRGBTwin(format.Layout):
		if plan.Texture, err = t.Convert(format.Editable()); err != nil {
			return Plan{}, err
		}
		plan.step("%s has no sRGB twin here: decompress it, and upload as SRGB8_ALPHA8", format.Layout)
	case format.Encoded() && p.DecodeLast:
		plan.step("upload as %v, decoded after filtering", format)
	case format.Encoded() && format.Packing != texture.Unpacked:
		plan.step("upload as %v, decoded before filtering", format)
	case format.SRGB:
		plan.step("upload as %v, which the hardware decodes before filtering", format)
	default:
		plan.step("upload as %v", format)
	}
	return plan, plan.provideMips()
}

func (p *Profile) hasSRGBTwin(layout texture.Layout) bool {
	switch name := string(layout); {
	case strings.HasPrefix(name, "pvrtc"):
		return !apis[p.API].noSRGBPVRTC
	case name == "bc1" || name == "bc1a" || name == "bc2" || name == "bc3":
		return !p.NoSRGBS3TC
	}
	return layout != "etc1" || p.API != WebGL1 // elsewhere it can go as ETC2
}

func (p *Plan) provideMips() (err error) {
	t := p.Texture
	if len(t.Levels) > 1 {
		p.step("use its %d stored levels", len(t.Levels))
	}
	if len(t.Levels) > 1 || t.FullChain() == 1 || p.State.Mip == MipNone || t.Depth > 1 {
		return nil
	}
	unwrappable := apis[p.Profile.API].needsPowerOfTwo && !isPowerOfTwo(t)
	obstacle := ""
	switch {
	case t.Format.Compressed():
		obstacle = "mips cannot be generated for a compressed format"
	case t.Format.Integer():
		obstacle = "mips cannot be generated for an integer format"
	case unwrappable:
		obstacle = "a size that is not a power of two can have neither mips nor wrapping"
	case t.Format.SRGB && p.Profile.SRGB == SRGBWithoutMips:
		obstacle = "EXT_sRGB forbids generating mips"
	case t.Format.SRGB && p.Profile.SRGB == SRGBMipsWithAlpha && t.Format.Channels() < 4:
		obstacle = "mips cannot be generated for SRGB8, which is not renderable (SRGB8_ALPHA8 is)"
	}
	switch {
	case obstacle == "":
		p.Texture, err = p.Profile.GenerateMips(t)
		averaged := "linear"
		if t.Format.Encoded() && p.Profile.EncodedMips {
			averaged = "encoded"
		}
		p.step("generate mips, averaging %s values", averaged)
	case p.Profile.KeepsMipFilter:
		p.step("%s, and the engine keeps its mip filter, which OpenGL and WebGL sample as black", obstacle)
	default:
		p.State.Mip = MipNone
		if unwrappable {
			p.State.AddressU, p.State.AddressV = Clamp, Clamp
		}
		p.step("%s: fall back to no mips and a plain min filter "+
			"(an engine that forgets gets black in OpenGL and WebGL)", obstacle)
	}
	return err
}
