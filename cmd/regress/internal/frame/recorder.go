package frame

import (
	"io"
	"math"
	"slices"

	"github.com/regress/regress/sampler"
)

// A Source is a capture that is being read.
type Source struct {
	io.Reader // its contents, after any gzip
	Path      string
	Gzipped   bool
}

// A Recorder takes draws from a reader, keeps their images' histories, and shows each to the watchers.
// A watcher may keep a draw's images, but not the draw or its slices.
type Recorder struct {
	Watchers []func(*Draw)

	Draws   int
	API     sampler.API // of the last draw
	Skipped []string    // what the reader could not look at
}

// Skip says, once, that something was not looked at.
func (r *Recorder) Skip(what string) {
	const most = 32
	if len(r.Skipped) < most && !slices.Contains(r.Skipped, what) {
		r.Skipped = append(r.Skipped, what)
	}
}

// Draw records a draw.
func (r *Recorder) Draw(d *Draw) {
	r.Draws++
	d.Number, r.API = r.Draws, d.API
	for _, watch := range r.Watchers {
		watch(d)
	}
	for i := range d.Uses {
		u := &d.Uses[i]
		u.View.Image.Viewed |= u.Range()
		if !u.Unpaired {
			u.View.Image.Sampled |= u.Reach()
		}
	}
	linear := d.ReadsLinearLight() && d.Curves&Encodes == 0
	for _, t := range d.Targets {
		image := t.View.Image
		image.Write(Level(t.View.First))
		image.Rendered = true
		image.Linear = image.Linear || linear && t.View.Format.Class != Depth
	}
}

// ReadsLinearLight reports whether the draw samples something that was decoded from sRGB.
func (d *Draw) ReadsLinearLight() bool {
	return slices.ContainsFunc(d.Uses, func(u Use) bool {
		return u.Doubt == "" && (u.View.Format.SRGB || u.View.Image.Linear)
	})
}

// Range returns the levels that the view and OpenGL's level range leave, counted in the image.
func (u *Use) Range() Levels {
	top := u.View.First + int(Within(u.State.MaxLevel.Value(), MaxLevels))
	return Span(u.View.First+u.State.BaseLevel, min(u.View.Last(), top))
}

// Reach returns the levels of Range that the sampler lets the shader's lookups read.
func (u *Use) Reach() Levels {
	base := u.View.First + u.State.BaseLevel
	switch {
	case u.Unpaired || u.Lookups&Fetched != 0:
		return u.Range()
	case u.State.Mip == sampler.MipNone || u.State.Unnormalized || !u.Lookups.WantsMips():
		return Level(base)
	}
	highest := u.State.MaxLOD.Value()
	if u.State.Mip == sampler.MipNearest {
		highest -= 0.5
	}
	first := base + int(Within(u.State.MinLOD, MaxLevels))
	last := base + int(math.Ceil(float64(Within(highest, MaxLevels))))
	return u.Range() & Span(min(first, u.Range().Last()), max(first, last))
}

// Within clamps x to the range from 0 to most. NaN is 0.
func Within(x, most float32) float32 {
	if !(x > 0) {
		return 0
	}
	return min(x, most)
}
