package sampler

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/regress/regress/texture"
)

// A Finding is something wrong with a sampler state, in the words of its API.
type Finding struct {
	Name    string `json:"name"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// Lint returns what would make a state invalid, black, or blind to roughness.
// It can say more if it has the texture, which may be nil.
func Lint(state State, profile Profile, t *texture.Texture) []Finding {
	if err := profile.check(); err != nil {
		return []Finding{{"invalid", err.Error(), "start from a built-in profile"}}
	}
	l := linter{api: profile.API, rules: &apis[profile.API], texture: t}
	if t != nil && len(t.Levels) == 0 {
		return []Finding{{"invalid", "the texture has no levels", "load or make one"}}
	}
	l.checkValid(state)
	l.checkBorder(state)
	l.checkCombining(state)
	l.checkUnnormalized(state)
	state = profile.effective(state, t != nil && t.Faces == texture.CubeFaces)
	if t != nil {
		if black := incomplete(state, &profile, t); black != nil {
			return append(l.findings, *black)
		}
		l.checkCube(state, profile)
		l.checkFormat(state)
	}
	// Shadow maps and textures that are read by the texel seldom have mips.
	hasMips := t != nil && len(t.Levels) > 1
	if !state.Unnormalized && (!state.Comparison.depends() || hasMips) {
		l.checkLevels(state)
	}
	return l.findings
}

type linter struct {
	api      API
	rules    *apiRules
	texture  *texture.Texture
	findings []Finding
}

func (l *linter) add(found bool, name, message, fix string) {
	if found {
		l.findings = append(l.findings, Finding{name, message, fix})
	}
}

func (l *linter) lacks(used bool, what, outcome, fix string) {
	l.add(used, "unsupported", fmt.Sprintf("%v has no %s, so %s", l.api, what, outcome), fix)
}

func (l *linter) checkValid(s State) {
	r := l.rules
	l.lacks(r.noBias && s.Bias != 0, "sampler bias", "it is ignored", "add the bias in the shader")
	clamped := s.MinLOD > 0 || s.BaseLevel > 0 || min(s.MaxLOD.Value(), s.MaxLevel.Value()) < l.lastLevel()
	l.lacks(r.noClamps && clamped, "LOD clamps or level range", "they are ignored", "clamp the level in the shader")
	const impossible = "this sampler cannot be made"
	modes := s.addresses()
	needsBorder := slices.Contains(modes[:], Border) || slices.Contains(modes[:], MirrorOnce)
	l.lacks(r.noBorder && needsBorder, "border or mirror-once mode", impossible,
		"clamp to the edge, and do the rest in the shader")
	l.lacks(r.noComparison && s.Comparison != NoComparison, "depth comparison", impossible,
		"read the four texels, and compare them in the shader")
	l.lacks(r.noReduction && s.Reduction != Average, "minimum or maximum filter", impossible,
		"read the four texels, and reduce them in the shader")
	l.lacks(r.noUnnormalized && s.Unnormalized, "unnormalized coordinates", impossible,
		"divide by the texture's size in the shader")

	l.add(!r.noClamps && s.MinLOD > s.MaxLOD.Value(), "lod-range-inverted",
		fmt.Sprintf("%s (%g) is above %s (%v), which APIs forbid or leave undefined; "+
			"hardware reads LOD %g whatever is asked for", r.minLOD, s.MinLOD, r.maxLOD, s.MaxLOD, s.MinLOD),
		fmt.Sprintf("set %s to 0 and %s to %s", r.minLOD, r.maxLOD, r.unclamped))
	l.add(r.minLODNotNegative && s.MinLOD < 0, "invalid",
		fmt.Sprintf("%s is %g, but may not be negative", r.minLOD, s.MinLOD), "set it to 0")
	l.add(r.strictAnisotropy && s.MaxAnisotropy > 1 && !s.trilinear(), "invalid",
		fmt.Sprintf("in %v, anisotropy needs all three filters to be linear", l.api),
		"make them linear, or set maxAnisotropy to 1")
	l.add(!r.noBias && math.Abs(float64(s.Bias)) > 16, "invalid",
		fmt.Sprintf("a bias of %g is past the limit of 16", s.Bias), "use a smaller bias")
	const greatestD3DBias = 15.99 // Direct3D 11.3 functional specification, 7.18.11
	l.add((l.api == D3D11 || l.api == D3D12) && s.Bias > greatestD3DBias && s.Bias <= 16, "invalid",
		fmt.Sprintf("MipLODBias is %g, which is past the limit of %g", s.Bias, greatestD3DBias), "use a smaller bias")
	l.add(s.SetsAnisotropy && s.MaxAnisotropy < 1, "invalid",
		fmt.Sprintf("%s is %g, but must be at least 1", r.anisotropy, s.MaxAnisotropy), "set it to 1, or up to 16")
	l.lacks(r.noImmutable && s.Immutable, "immutable storage", "every level is needed", "upload the whole chain")
}

// checkBorder has Vulkan's rule that a border is of integers just where the texture is.
func (l *linter) checkBorder(s State) {
	const undefined = ", so the border's texels are undefined"
	const floats, integers = "use a VK_BORDER_COLOR_FLOAT_ colour", "use a VK_BORDER_COLOR_INT_ colour"
	switch t, kind := l.texture, s.BorderKind; {
	case l.api != Vulkan:
	case t == nil:
		l.add(kind == IntegerBorder && s.blends(), "invalid",
			"borderColor is of integers, but a texture that can be filtered is not"+undefined, floats)
	case t.Faces == texture.CubeFaces: // which has no border
	case t.Format.Integer():
		l.add(kind == FloatBorder, "invalid",
			fmt.Sprintf("borderColor is of floats, but %v holds integers%s", t.Format, undefined), integers)
	default:
		l.add(kind == IntegerBorder, "invalid",
			fmt.Sprintf("borderColor is of integers, but %v is not%s", t.Format, undefined), floats)
	}
}

// typicalLastLevel stands in for an unknown texture's: a clamp below it surely cuts into a prefiltered cube.
const typicalLastLevel = 4

func (l *linter) lastLevel() float32 {
	if l.texture == nil {
		return typicalLastLevel
	}
	return float32(len(l.texture.Levels) - 1)
}

// checkLevels finds levels that can never be read.
func (l *linter) checkLevels(s State) {
	r, last := l.rules, int(l.lastLevel())
	unread := func(from int) string {
		levels := fmt.Sprintf("levels %d to %d", from, last)
		if l.texture == nil {
			levels = fmt.Sprintf("levels %d to N", from)
		} else if from == last {
			levels = fmt.Sprintf("level %d", from)
		}
		if from == s.BaseLevel+1 {
			return levels + " can never be read, even with an explicit LOD, so roughness does nothing"
		}
		return levels + " can never be read, so the roughest surfaces are too sharp"
	}
	if s.BaseLevel >= last {
		l.add(s.BaseLevel > 0 && l.texture != nil, "base-level-last",
			fmt.Sprintf("the base level is %d, so only the last level is read", s.BaseLevel), "set the base level to 0")
		return
	}
	if s.Mip == MipNone {
		l.add(true, "mips-unused", "the filter does not use mips: "+unread(s.BaseLevel+1), "set "+r.trilinear)
		return
	}
	if top := int(min(s.MaxLevel.Value(), float32(last))); top < last {
		l.add(l.texture != nil || top <= s.BaseLevel, "max-level-low",
			fmt.Sprintf("%s is %v: %s", r.maxLevel, s.MaxLevel, unread(max(top, s.BaseLevel)+1)),
			"make it the texture's last level")
	}
	highest := float64(min(s.MaxLOD.Value(), float32(last)))
	if s.Mip == MipNearest {
		highest -= 0.5
	}
	reached, name := s.BaseLevel+int(math.Ceil(max(highest, 0))), "max-lod-low"
	if reached == s.BaseLevel {
		name = "max-lod-zero"
	}
	inverted := s.MinLOD > s.MaxLOD.Value()
	l.add(reached < last && !inverted, name, fmt.Sprintf("%s is %v: %s", r.maxLOD, s.MaxLOD, unread(reached+1)),
		fmt.Sprintf("set %s to %s", r.maxLOD, r.unclamped))
	l.add(s.MinLOD >= 1 && !inverted, "min-lod-high",
		fmt.Sprintf("%s is %g: no level below %d can ever be read, so smooth surfaces are blurred",
			r.minLOD, s.MinLOD, s.BaseLevel+int(min(s.MinLOD, 1000))),
		fmt.Sprintf("set %s to 0", r.minLOD))
}

func (l *linter) checkCube(s State, profile Profile) {
	if l.texture.Faces != texture.CubeFaces {
		return
	}
	fix := "enable TEXTURE_CUBE_MAP_SEAMLESS, or its equal"
	if profile.Cubes != CubesByState {
		fix = "this device cannot filter across faces: make the faces' edge texels agree when baking"
	}
	l.add(s.Seamless == PerFace && (s.Min == Linear || s.Mag == Linear), "cube-seams",
		"each face is filtered alone, so the cube's edges show, most on rough surfaces", fix)
	l.add(len(l.texture.Levels) == 1 && l.texture.Width > 1 && s.Mip != MipNone, "no-mips",
		"the cube has only level 0, so roughness does nothing", "prefilter it into a mip chain")
}

func isPowerOfTwo(t *texture.Texture) bool { return bits.OnesCount(uint(t.Width*t.Height)) == 1 }

// incomplete returns why a texture samples as opaque black, or nil (OpenGL 4.6
// §8.17; OpenGL ES 2.0 §3.8.2).
func incomplete(s State, profile *Profile, t *texture.Texture) *Finding {
	api := profile.API
	r, last, mipped := &apis[api], len(t.Levels)-1, s.Mip != MipNone
	needed := int(min(s.MaxLevel.Value(), float32(t.FullChain()-1)))
	const black = "the texture is incomplete and samples as opaque black: "
	switch {
	case !r.needsWholeChain:
	case t.Format.Integer() && s.blends() && !profile.LenientIntegers:
		return &Finding{"incomplete", fmt.Sprintf(black+"%v holds integers, which cannot be filtered", t.Format),
			"set TEXTURE_MAG_FILTER to NEAREST, and TEXTURE_MIN_FILTER to NEAREST or NEAREST_MIPMAP_NEAREST"}
	case r.needsPowerOfTwo && !isPowerOfTwo(t) && (mipped || s.AddressU != Clamp || s.AddressV != Clamp):
		return &Finding{"not-power-of-two",
			fmt.Sprintf(black+"in %v, %d x %d may have neither mips nor wrapping", api, t.Width, t.Height),
			"set both wrap modes to CLAMP_TO_EDGE and TEXTURE_MIN_FILTER to LINEAR, or resize it to a power of two"}
	case s.Immutable && !r.noImmutable: // its base and max levels are clamped to those that it has
	case s.BaseLevel > last || mipped && s.BaseLevel > needed:
		return &Finding{"incomplete", fmt.Sprintf(black+"its base level, %d, is past its last", s.BaseLevel),
			"set TEXTURE_BASE_LEVEL to 0"}
	case mipped && last < needed:
		fix := fmt.Sprintf("set %s to %d, or supply the missing levels", r.maxLevel, last)
		if r.noClamps {
			fix = "supply every level down to 1 x 1"
		}
		if last == 0 {
			fix = "generate mips, or set TEXTURE_MIN_FILTER to LINEAR"
		}
		cause := fmt.Sprintf(black+"the min filter needs levels up to %d, and it stops at level %d", needed, last)
		if !r.noImmutable {
			cause += " (with texImage; immutable storage would be complete)"
			fix += "; or use texStorage, which in a sampler file is immutable = true"
		}
		return &Finding{"incomplete", cause, fix}
	}
	return nil
}
