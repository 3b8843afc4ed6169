package sampler

import (
	"fmt"
	"slices"
)

func (l *linter) checkCombining(s State) {
	l.add(l.api != GL && l.api != Metal && s.Comparison != NoComparison && s.Reduction != Average, "invalid",
		fmt.Sprintf("in %v, a sampler that compares cannot also take a minimum or a maximum", l.api),
		"use two samplers")
	l.add(l.rules.reducesTrilinear && s.Reduction != Average && !s.trilinear(), "unsupported",
		fmt.Sprintf("%v ignores a minimum or a maximum unless all three filters are linear", l.api),
		"make them linear")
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
	need(clamps(s.AddressU) && clamps(s.AddressV), "address modes that clamp",
		"clamp u and v to the edge or the border")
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
	need(l.api != D3D12 || s.Bias == 0, "no bias", "set MipLODBias to 0")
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
		fmt.Sprintf("the sampler compares, but %v is not a depth format, so %v leaves the result undefined",
			format, l.api),
		"use a depth format, such as d32f")
}

// LintLookups returns what is wrong with using those lookups and a state together.
func LintLookups(state State, profile Profile, lookups []Lookup) []Finding {
	if profile.check() != nil {
		return nil // Lint says why
	}
	l := linter{api: profile.API, rules: &apis[profile.API]}
	l.checkReferences(state, lookups)
	l.checkKinds(lookups)
	l.checkOffsets(state, lookups)
	return l.findings
}

func (l *linter) checkReferences(s State, lookups []Lookup) {
	compared := slices.ContainsFunc(lookups, func(x Lookup) bool { return x.Ref.set })
	plain := slices.ContainsFunc(lookups, func(x Lookup) bool {
		return !x.Ref.set && (x.Kind == AtLevel || x.Kind == ByGradients || x.Kind == Gather)
	})
	l.add(s.Comparison == NoComparison && compared, "comparison-mismatch",
		"there is a reference, but the sampler has no comparison, so the texels themselves are returned",
		`give the sampler one, such as comparison = "less_equal"`)
	l.add(s.Comparison != NoComparison && l.api != Metal && plain, "comparison-mismatch",
		"the sampler compares, but there is no reference, so the texels themselves are returned; "+
			"a GPU's result is undefined",
		"give each lookup a ref")
	l.add(s.Comparison == Never && compared, "comparison-never",
		"the comparison is never, which is what Vulkan, Metal and Direct3D 11 start from, so every lookup gives 0",
		"set it, usually to less or equal")
}

func (l *linter) checkKinds(lookups []Lookup) {
	has := func(kind Kind) bool {
		return slices.ContainsFunc(lookups, func(x Lookup) bool { return x.Kind == kind })
	}
	const impossible = "no shader can do this lookup"
	l.lacks(l.rules.noGather && has(Gather), "gather", impossible, "read the four texels one by one")
	l.lacks(l.rules.noLODQuery && has(QueryLOD), "LOD query", impossible, "work the LOD out from the gradients")
	l.add(slices.ContainsFunc(lookups, func(x Lookup) bool { return x.Kind == Gather && x.LOD != 0 }), "gather-lod",
		"a gather reads the base level, so its lod is ignored", "set base_level to gather from another level")
}

func (l *linter) checkOffsets(s State, lookups []Lookup) {
	const least, greatest = -8, 7 // that every API allows
	far := slices.ContainsFunc(lookups, func(x Lookup) bool {
		return x.Kind != Gather && (slices.Min(x.Offset[:]) < least || slices.Max(x.Offset[:]) > greatest)
	})
	l.add(far, "offset-range",
		fmt.Sprintf("an offset is outside %d to %d, which only a gather can rely on", least, greatest),
		"add it to the coordinate")
	moved := slices.ContainsFunc(lookups, func(x Lookup) bool { return x.Kind != Fetch && x.Offset != [3]int8{} })
	l.add(moved && s.Unnormalized && (l.api == Vulkan || l.api == D3D12), "invalid",
		fmt.Sprintf("in %v, unnormalized coordinates may have no offset", l.api), "add it to the coordinate")
}
