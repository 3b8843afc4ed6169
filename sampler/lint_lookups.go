package sampler

import (
	"fmt"
	"slices"
)

func (l *linter) checkCombining(s State) {
	l.add(l.api != GL && l.api != Metal && s.Comparison != NoComparison && s.Reduction != Average, "invalid",
		fmt.Sprintf("in %v, a sampler that compares cannot also take a minimum or a maximum", l.api), "use two samplers")
}

// checkUnnormalized has the rules that Vulkan, Direct3D 12 and Metal share. OpenGL's rectangle textures have fewer.
func (l *linter) checkUnnormalized(s State) {
	r := l.rules
	if !s.Unnormalized || r.noUnnormalized {
		return
	}
	need := func(met bool, what, fix string) {
		l.add(!met, "invalid", fmt.Sprintf("in %v, unnormalized coordinates need %s", l.api, what), fix)
	}
	clamps := func(a Address) bool { return a == Clamp || a == Border }
	need(clamps(s.AddressU) && clamps(s.AddressV), "address modes that clamp", "clamp u and v to the edge or the border")
	if l.api == GL || l.api == Metal {
		need(s.Mip == MipNone, "a filter without mips", "turn the mip filter off")
	} else {
		need(s.Mip != MipLinear && s.MinLOD == 0 && s.MaxLOD.Value() == 0, "level 0 alone",
			fmt.Sprintf("choose the nearest mip, and set %s and %s to 0", r.minLOD, r.maxLOD))
	}
	if l.api != GL {
		need(s.Min == s.Mag, "the same min and mag filter", "make them equal")
		need(s.MaxAnisotropy <= 1, "no anisotropy", "turn it off")
		need(l.api == Metal || s.Comparison == NoComparison, "no comparison", "turn it off")
	}
	if t := l.texture; t != nil {
		need(t.Surfaces(0) == 1, "a 1D or 2D texture that is no array", "use normalized coordinates")
	}
}

func (l *linter) checkFormat(s State) {
	format := l.texture.Format
	l.add(format.Integer() && s.blends(), "invalid",
		fmt.Sprintf("%v holds integers, which cannot be filtered; the nearest texel is read", format),
		"make all three filters nearest")
	// Direct3D reads a depth buffer through a view of one red channel.
	readsRed := (l.api == D3D11 || l.api == D3D12) && format.Channels() == 1 && !format.Integer()
	compares := s.Comparison.depends() && l.api != Metal // whose samplers serve plain lookups too
	l.add(compares && !format.HasDepth() && !readsRed, "not-depth",
		fmt.Sprintf("the sampler compares, but %v is not a depth format, so %v leaves the result undefined", format, l.api),
		"use a depth format, such as d32f")
}

// LintLookups returns what is wrong with using those lookups and a state together.
func LintLookups(state State, profile Profile, lookups []Lookup) []Finding {
	var l linter
	some := func(is func(Lookup) bool) bool { return slices.ContainsFunc(lookups, is) }
	l.add(state.Comparison == NoComparison && some(func(x Lookup) bool { return x.Ref.set }), "comparison-mismatch",
		"there is a reference, but the sampler has no comparison, so the texels themselves are returned",
		`give the sampler one, such as comparison = "less_equal"`)
	plain := func(x Lookup) bool {
		return !x.Ref.set && (x.Kind == AtLevel || x.Kind == ByGradients || x.Kind == Gather)
	}
	l.add(state.Comparison != NoComparison && profile.API != Metal && some(plain), "comparison-mismatch",
		"the sampler compares, but there is no reference, so the texels themselves are returned; a GPU's result is undefined",
		"give each lookup a ref")
	const least, greatest = -8, 7 // that every API allows
	far := func(x Lookup) bool {
		return x.Kind != Gather && (slices.Min(x.Offset[:]) < least || slices.Max(x.Offset[:]) > greatest)
	}
	l.add(some(far), "offset-range", fmt.Sprintf("an offset is outside %d to %d, which only a gather can rely on", least, greatest),
		"add it to the coordinate")
	return l.findings
}
