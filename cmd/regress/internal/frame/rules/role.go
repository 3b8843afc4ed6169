package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

// A role is what a texture is for.
type role uint8

const (
	noRole role = iota
	colour
	normals
	data
	heights // or other offsets
	table   // the split sum's DFG
	prefiltered
)

var roleNames = [...]string{
	colour: "colour", normals: "normals", data: "material data", heights: "heights", table: "a DFG table",
}

// roleWords are tried in order, on a name's words joined by spaces.
var roleWords = []struct {
	pattern *regexp.Regexp
	role    role
}{
	{regexp.MustCompile(`brdf|dfg|split ?sum|pre ?integrated ?g|\b(ggx|ibl|env) ?lut`), table},
	{regexp.MustCompile(`pre ?filter|\bradiance|\bspecular (env|cube|ibl)|reflection|pmrem`), prefiltered},
	{regexp.MustCompile(`\b(lut|ramp|depth|shadow|font|glyphs?|scene|screen|frame|history|grading)\b`), noRole},
	{regexp.MustCompile(`normal(s|map|tex\w*)?\b|\b(nrm|norm|nor|nmap|bump(map)?)\b`), normals},
	{regexp.MustCompile(`albedo|base ?colou?r|diffuse|\b(emissive|emission|diff)\b`), colour},
	{regexp.MustCompile(`rough|metal(lic|ness)|occlusion|\b(ao|orm|arm|rma|mra?)\b`), data},
	{regexp.MustCompile(`\b(height|displacement)\b`), heights},
	{regexp.MustCompile(`^(u |s |t )?map$|\b(main|base) ?(map|tex)|\bcolou?r ?(map|tex)|\w colou?r$`), colour},
}

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	notLetter = regexp.MustCompile(`[^a-z]+`)
)

func roleOfName(name string) role {
	const longest = 256
	name = name[max(len(name)-longest, 0):]
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	spaced := strings.ToLower(wordStart.ReplaceAllString(name, "$1$3 $2$4"))
	spaced = strings.TrimSpace(notLetter.ReplaceAllString(spaced, " "))
	for _, row := range roleWords {
		if row.pattern.MatchString(spaced) {
			return row.role
		}
	}
	return noRole
}

func (s situation) role() role {
	r, _ := s.guessRole()
	return r
}

// guessRole also returns what the guess is from. The shader's name comes first, since it says how texels are used.
func (s situation) guessRole() (role, string) {
	const smallestTable, largestTable = 16, 512
	format := s.View.Format
	if r := roleOfName(s.Uniform); r != noRole {
		return r, "the uniform's name"
	}
	if r := roleOfName(s.label); r != noRole {
		return r, "its label"
	}
	switch {
	case s.look == frame.Normals:
		return normals, "its texels"
	case !s.prefiltered || s.View.Shape != frame.Flat:
		return noRole, ""
	case format.Channels == 2 && format.Class != frame.Integer && s.Levels == 1 && s.Width == s.Height &&
		s.Width >= smallestTable && s.Width <= largestTable:
		return table, "its shape, beside a cube with mips"
	case s.look == frame.Coloured && !s.decodesFlat && s.Levels > 1:
		return colour, "its texels"
	}
	return noRole, ""
}

func (s situation) roleSuspicions() (raised []*suspicion) {
	r, source := s.guessRole()
	if r == noRole || r == prefiltered || s.View.Shape.IsCube() || s.Doubt != "" && r != table {
		return nil
	}
	const standIn = 4 // engines bind a tiny texture where a material has none
	if s.Width > 0 && s.Width*s.Height <= standIn*standIn && s.Levels == 1 {
		return nil
	}
	guess := unless(fmt.Sprintf("that it holds %s is a guess, from %s", roleNames[r], source))
	unlessRendered := func(h frame.History) verdict {
		if h.Rendered {
			return verdict{}
		}
		return guess
	}
	format, w := s.View.Format, wordsOf(s.api)
	if r != colour && format.SRGB {
		message := format.Name + " is decoded as sRGB, which bends every value that is not 0 or 1"
		raised = append(raised, suspect("srgb-on-data", message, w.plain, unlessRendered))
	}
	litLinearly := s.linearTarget || s.curves&frame.Encodes != 0
	if r == colour && !format.SRGB && format.Class == frame.Bytes && format.Channels > 2 && litLinearly &&
		s.curves&frame.Decodes == 0 {
		message := format.Name + " is read with no sRGB decoding, in a draw that works in linear light, " +
			"so it looks washed out"
		fix := w.srgb
		if strings.Contains(format.Name, "SRGB") {
			fix = "set TEXTURE_SRGB_DECODE_EXT to DECODE_EXT"
		}
		raised = append(raised, suspect("srgb-decode-missing", message, fix, unlessRendered))
	}
	repeats := slices.Contains([]sampler.Address{s.State.AddressU, s.State.AddressV}, sampler.Repeat)
	filters := s.State.Mag == sampler.Linear || s.State.Min == sampler.Linear
	if r == table && repeats && filters && !s.Unpaired && s.Lookups.Filters() {
		message := "it repeats, so its opposite edges blend: " +
			"a dot shows where a surface faces the eye, and a rim at its edge"
		raised = append(raised, suspect("dfg-wrapped", message, w.clamp, always(guess)))
	}
	return raised
}
