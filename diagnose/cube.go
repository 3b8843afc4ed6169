package diagnose

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A CubeAudit is how a prefiltered cube was baked, as measured from the luminance of its first layer.
type CubeAudit struct {
	Reference string `json:"reference"` // what the levels were compared with: "panorama" or "level 0"
	// Roughness is each level's perceptual GGX roughness. It is nil if Untold
	// gives a reason, and so is the entry of a level that is flat.
	Roughness []*float32 `json:"roughness"`
	Untold    string     `json:"roughness_untold,omitempty"`
	*Mapping
	// FacesStored is such as "upright" or "upside down". Everything else is measured with this undone.
	FacesStored string       `json:"faces_stored"`
	Orientation *Orientation `json:"orientation,omitempty"`
	Levels      []LevelAudit `json:"level_audit"`

	Findings []sampler.Finding `json:"-"`
}

// A LevelAudit is the measures of one level.
type LevelAudit struct {
	Size   int     `json:"size"`
	Energy float32 `json:"energy"` // mean light over the reference's; 0 if that is black
	Seam   float32 `json:"seam"`   // the fraction by which light jumps at the edges, beyond the step beside them
	*Fit
}

// A Fit is how well a level's roughness is known.
type Fit struct {
	Range [2]float32 `json:"roughness_range"` // that fits nearly as well
	Error float32    `json:"fit_error"`       // the mean fraction by which texels differ from the fit
	Sure  bool       `json:"sure"`
}

// largestAudited bounds the time that an audit takes. Larger levels are averaged down to it.
const largestAudited = 256

// LooksPrefiltered reports whether a texture is a cube of high dynamic range with several levels.
func LooksPrefiltered(t *texture.Texture) bool {
	highRange := t.Format.Precision() >= texture.Half || t.Format.Packing != texture.Unpacked
	return t.Faces == texture.CubeFaces && len(t.Levels) > 1 && highRange
}

// AuditCube measures a cube against the panorama that it was baked from, or if that is nil against its level 0.
func AuditCube(t, panorama *texture.Texture) (*CubeAudit, error) {
	if t.Faces != texture.CubeFaces {
		return nil, errors.New("only a cube can be audited against an environment")
	}
	levels := make([]greyCube, len(t.Levels))
	for i := range levels {
		levels[i] = readLevel(t, i, largestAudited)
	}
	stored := findFlip(levels[0])
	for i := range levels {
		levels[i] = stored.undo(levels[i])
	}
	a := &CubeAudit{Reference: "level 0", FacesStored: stored.words}
	if stored != flips[0] {
		a.warn("flipped-faces", "flip each face when it is uploaded, if the loader does not",
			"the faces join up only if each is taken as "+stored.words)
	}
	env := levels[0]
	if panorama != nil {
		size := 2 << bits.Len(uint(t.Width-1)) // a power of two, and at least twice the cube's
		given, err := readPanorama(panorama, min(max(size, 32), largestAudited))
		if err != nil {
			return nil, fmt.Errorf("the environment: %w", err)
		}
		env = a.orient(levels[0], given)
	}
	mean := env.mean()
	if a.Reference == "panorama" && isEquirectangular(panorama) {
		mean = panoramaMean(panorama.Surface(0, 0))
	}
	a.measureLevels(t, levels, mean)
	a.measureRoughness(levels, env, t.Width)
	return a, nil
}

func readPanorama(panorama *texture.Texture, size int) (greyCube, error) {
	faces, err := cubemap.Project(context.Background(), panorama, size)
	if err != nil {
		return greyCube{}, err
	}
	return paintCube(size, func(p place) float32 { return luminance(faces[p.face].At(p.x, p.y)) }), nil
}

func isEquirectangular(panorama *texture.Texture) bool {
	_, err := panorama.Cube()
	return err != nil
}

// orient returns the panorama in the cube's frame, or level 0 if that shows something else.
func (a *CubeAudit) orient(first, panorama greyCube) greyCube {
	if first.contrast() < flat && panorama.shrink(first.size).contrast() < flat {
		a.Reference = "panorama"
		return panorama
	}
	p, matches := findPose(first, panorama)
	if matches == 0 || first.contrast() < flat {
		a.warn("other-panorama", "check the panorama, the order of the faces, and --color-space or --packing",
			"level 0 is not the panorama in any orientation, so the levels were compared with level 0")
		return first
	}
	a.Reference = "panorama"
	if first.size > 1 {
		a.Orientation = p.describe(matches)
	}
	return p.view(panorama, panorama.size)
}

func (a *CubeAudit) measureLevels(t *texture.Texture, levels []greyCube, reference float32) {
	const energyTolerance = 0.1
	var seamed, drifted []string
	for i, level := range levels {
		size, _, _ := t.Size(i)
		seam, shows := level.seam()
		measured := LevelAudit{Size: size, Seam: rounded(seam)}
		if reference > 0 {
			measured.Energy = rounded(level.mean() / reference)
		}
		a.Levels = append(a.Levels, measured)
		if shows {
			seamed = append(seamed, fmt.Sprintf("%d (%.0f%%)", i, 100*seam))
		}
		// A level under 4 texels wide has too few samples to give a mean.
		first := a.Levels[0].Energy
		if size >= 4 && first > 0 && vec.Abs(measured.Energy/first-1) > energyTolerance {
			drifted = append(drifted, fmt.Sprintf("%d (%.0f%%)", i, 100*measured.Energy/first))
		}
	}
	if first := a.Levels[0].Energy; reference > 0 && vec.Abs(first-1) > energyTolerance {
		a.warn("gain", "unless that is meant, check the baker's exposure, and whether it or the format clips the sun",
			fmt.Sprintf("level 0 has %.0f%% of the panorama's light", 100*first))
	}
	if drifted != nil {
		a.warn("energy",
			"normalize the filter, run it on linear light, and clip a sun before filtering rather than after",
			"surfaces will brighten or darken with roughness: "+
				"level 0's light is not kept in level "+strings.Join(drifted, ", "))
	}
	if seamed != nil {
		a.warn("seams", "filter across the edges, and check the order and rotation of the faces",
			"light jumps at the edges of level "+strings.Join(seamed, ", "))
	}
}

func (a *CubeAudit) measureRoughness(levels []greyCube, env greyCube, size int) {
	switch {
	case len(levels) == 1:
		a.Untold = "the cube has only one level"
	case size < 8:
		a.Untold = "the cube is too small"
	case levels[0].peak() == 0:
		a.Untold = "level 0 is black"
	case env.contrast() < flat:
		a.Untold = "the environment is flat, so every roughness looks the same"
	}
	if a.Untold != "" {
		return
	}
	estimates, plainMips := fitRoughness(levels, env)
	if !plainMips && !slices.ContainsFunc(estimates[1:], estimate.sure) {
		a.Untold = "no one GGX lobe explains any level after the first"
		return
	}
	for i, e := range estimates {
		if e.blank() {
			a.Roughness = append(a.Roughness, nil)
			continue
		}
		a.Roughness = append(a.Roughness, new(rounded(e.roughness)))
		a.Levels[i].Fit = &Fit{
			Range: [2]float32{rounded(e.low), rounded(e.high)},
			Error: rounded(stopsToFraction(e.misfit)),
			Sure:  e.sure(),
		}
	}
	if plainMips {
		a.Mapping = tabulate(estimates)
		a.warn("plain-mips", "prefilter the cube with a GGX lobe for each level",
			"the levels are ordinary mips; each roughness is only that of the lobe nearest to their blur")
		return
	}
	a.Mapping = fitMapping(estimates, size)
	if a.Mapping == nil {
		a.Mapping = tabulate(estimates)
	}
}

func (a *CubeAudit) warn(name, fix, message string) {
	a.Findings = append(a.Findings, sampler.Finding{Name: name, Message: message, Fix: fix})
}

// rounded keeps three decimals, and nothing that JSON cannot hold.
func rounded(x float32) float32 {
	return vec.Floor(float32(vec.Clamp(x, -1e30, 1e30)*1000)+0.5) / 1000
}
