package rules

import (
	"fmt"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
)

// words are an API's own, for advice.
type words struct{ allLevels, nearest, clamp, fill, srgb, plain, target string }

var (
	glWords = words{
		allLevels: "give glTextureView a numlevels that reaches the last level",
		nearest:   "set TEXTURE_MAG_FILTER to NEAREST, and TEXTURE_MIN_FILTER to NEAREST or NEAREST_MIPMAP_NEAREST",
		clamp:     "set TEXTURE_WRAP_S and TEXTURE_WRAP_T to CLAMP_TO_EDGE",
		fill:      "upload or draw every level, or call glGenerateMipmap",
		srgb:      "use an sRGB internal format, such as SRGB8_ALPHA8",
		plain:     "use an internal format that is not sRGB, such as RGBA8",
		target:    "encode at the end of the shader, or draw to an sRGB target",
	}
	otherWords = map[sampler.API]words{
		sampler.Vulkan: {
			allLevels: "set the view's subresourceRange.levelCount to VK_REMAINING_MIP_LEVELS",
			nearest: "set magFilter and minFilter to VK_FILTER_NEAREST, " +
				"and mipmapMode to VK_SAMPLER_MIPMAP_MODE_NEAREST",
			clamp:  "set addressModeU and addressModeV to VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE",
			fill:   "copy, blit or draw to every mipLevel",
			srgb:   "give the view an _SRGB format",
			plain:  "give the view a _UNORM format",
			target: "give the target's view an _SRGB format, or encode at the end of the shader",
		},
		sampler.D3D11: {
			allLevels: "set the shader resource view's MipLevels to -1",
			nearest:   "read it with Load",
			clamp:     "set AddressU and AddressV to D3D11_TEXTURE_ADDRESS_CLAMP",
			fill:      "upload or draw every subresource, or call GenerateMips",
			srgb:      "give the view a _UNORM_SRGB format",
			plain:     "give the view a _UNORM format",
			target:    "give the render target view a _UNORM_SRGB format, or encode at the end of the shader",
		},
	}
)

func wordsOf(api sampler.API) words {
	if w, other := otherWords[api]; other {
		return w
	}
	return glWords
}

func suspect(name, message, fix string, judge func(frame.History) verdict) *suspicion {
	return &suspicion{Finding: sampler.Finding{Name: name, Message: message, Fix: fix}, judge: judge}
}

func (s situation) blends() bool {
	return s.State.Min == sampler.Linear || s.State.Mag == sampler.Linear || s.State.Mip == sampler.MipLinear
}

// stateSuspicions are those that state alone raises.
func (s situation) stateSuspicions() (raised []*suspicion) {
	for _, f := range s.lint() {
		judge := s.judgeLint(&f)
		if judge == nil {
			continue
		}
		raised = append(raised, &suspicion{Finding: f, judge: judge, holder: s.Sampler})
		if f.Name == "max-level-low" || f.Name == "base-level-last" || f.Name == "cube-seams" {
			raised[len(raised)-1].holder = ""
		}
	}
	for _, rule := range []func() *suspicion{s.lacksFace, s.unfilterable, s.noMips, s.comparison} {
		if suspect := rule(); suspect != nil {
			raised = append(raised, suspect)
		}
	}
	return raised
}

// lint asks the sampler's own rules, with the view as a range of the image's levels.
// The format is left neutral, since a capture's formats are more than package texture has.
func (s situation) lint() []sampler.Finding {
	t := &texture.Texture{
		Format: texture.Format{Layout: texture.RGBA8}, Width: max(s.Width, 1), Height: max(s.Height, 1),
		Depth: max(s.Depth, 1), Faces: 1, Layers: 1, Levels: make([][]byte, s.Levels),
	}
	if s.View.Shape.IsCube() {
		t.Faces = texture.CubeFaces
	}
	state := s.State
	state.BaseLevel += s.View.First
	if !s.Mutable {
		state.MaxLevel = sampler.AtMost(float32(max(s.Range().Last(), state.BaseLevel)))
	}
	profile, err := sampler.ProfileNamed(s.api.String())
	if err != nil || s.Levels == 0 {
		return nil
	}
	return sampler.Lint(state, profile, t)
}

// judgeLint returns how a finding of the sampler's is judged in a frame, and may reword it. It returns nil to drop it.
func (s situation) judgeLint(f *sampler.Finding) func(frame.History) verdict {
	if s.Unpaired && f.Name != "max-level-low" {
		return nil
	}
	switch f.Name {
	case "max-lod-zero", "max-lod-low", "max-level-low", "mips-unused", "min-lod-high", "base-level-last":
		s.reword(f)
		return s.judgeUnread(f.Name)
	case "no-mips", "not-depth": // the shader decides these
		return nil
	case "cube-seams":
		return s.judgeSeams()
	case "invalid":
		if s.api == sampler.GL {
			return always(unless("OpenGL clamps or ignores what it does not allow"))
		}
	case "incomplete":
		return s.judgeIncomplete
	}
	return always(proven)
}

func (s situation) reword(f *sampler.Finding) {
	if f.Name == "max-level-low" && s.View.Last() < s.Levels-1 {
		_, effect, _ := strings.Cut(f.Message, ": ")
		f.Message = fmt.Sprintf("the view ends at level %d: %s", s.View.Last(), effect)
		f.Fix = wordsOf(s.api).allLevels
	}
	if s.View.Shape.IsCube() || s.Lookups&frame.AtLevel != 0 {
		return
	}
	// Roughness does not choose this texture's level.
	fact, _, _ := strings.Cut(f.Message, ", so ")
	f.Message = strings.TrimSuffix(fact, ", even with an explicit LOD") + ", so it shimmers when it is far away"
	if f.Name == "min-lod-high" || f.Name == "base-level-last" {
		f.Message = fact + ", so it is blurred"
	}
}

func (s situation) judgeSeams() func(frame.History) verdict {
	switch {
	case s.api != sampler.GL && s.api != sampler.Vulkan || !s.Lookups.Filters():
		return nil // WebGL 1 has no cure
	case s.Reach().Count() < 2:
		return always(unless("only one level is read, where seams are thin"))
	}
	return always(proven)
}

func (s situation) judgeIncomplete(h frame.History) verdict {
	if h.Tracked && h.Written == 0 {
		return unless("nothing was ever put in it, so it may be a stand-in that is not read")
	}
	return proven
}

func (s situation) lacksFace() *suspicion {
	if !s.LacksFace {
		return nil
	}
	return suspect("incomplete", "the cube is incomplete and samples as opaque black: its base level lacks a face",
		"give all six faces the same size and format", s.judgeIncomplete)
}

func (s situation) unfilterable() *suspicion {
	_, ignoresFetches := otherWords[s.api]
	format := s.View.Format
	var cause string
	switch {
	case s.Unpaired || !s.blends() || ignoresFetches && !s.Lookups.Filters():
		return nil
	case format.Class == frame.Integer:
		cause = format.Name + " holds integers, which cannot be filtered"
	case format.Class == frame.Depth && s.api == sampler.WebGL2 && s.State.Comparison == sampler.NoComparison:
		cause = format.Name + " holds depths, which are filtered only in a comparison"
	default:
		return nil
	}
	effect, v := ", so the texture is incomplete and samples as opaque black", proven
	if ignoresFetches {
		effect = ", so the result is undefined"
	}
	if !s.Lookups.Filters() {
		v = unless("the shader only fetches texels, which most drivers let pass")
	}
	message := "the sampler's filter is linear, but " + cause + effect
	raised := suspect("unfilterable", message, wordsOf(s.api).nearest, always(v))
	raised.holder = s.Sampler
	return raised
}

func (s situation) noMips() *suspicion {
	const standIn = 4 // engines bind tiny cubes where there is none
	wanted := s.Lookups&frame.AtLevel != 0 || s.Lookups == 0 && s.role() == prefiltered
	if !s.View.Shape.IsCube() || s.Levels != 1 || s.Assumed || s.Width <= standIn || !wanted {
		return nil
	}
	return suspect("no-mips", "the cube has only level 0, so roughness does nothing", "prefilter it into a mip chain",
		always(unless("that roughness chooses its level is a guess")))
}

func (s situation) comparison() *suspicion {
	const branch = "a shader may leave this lookup out at run time"
	format := s.View.Format
	readsRed := s.api == sampler.D3D11 && format.Channels == 1
	switch {
	case s.Unpaired || s.Lookups&frame.Compared == 0 || s.Width*s.Height <= 1:
		return nil
	case format.Class != frame.Depth && format.Class != frame.Unknown && !readsRed:
		return suspect("not-depth", "the shader compares depths, but "+format.Name+" is not a depth format",
			"bind a texture with a depth format", always(unless(branch)))
	case s.State.Comparison == sampler.NoComparison:
		return suspect("comparison-mismatch", "the shader compares depths, but the sampler has no comparison",
			"give the sampler one, usually less or equal", always(unless(branch)))
	case s.State.Comparison == sampler.Never:
		return suspect("comparison-never", "the sampler's comparison is never, so every lookup gives 0",
			"set it, usually to less or equal", always(unless(branch)))
	}
	return nil
}
