package scene

import (
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Curves are how colours get into and out of linear light.
type Curves struct {
	Decode texture.Curve `key:"decode"` // of the base colour and of sRGB textures
	Encode texture.Curve `key:"encode"` // of the picture

	Exposure float32  `key:"exposure" range:"0 1e15"` // scales all light, before the tone curve
	Tone     pbr.Tone `key:"tone"`
	Response Response `key:"response" range:"0 1e15"` // comes after the tone curve
}

// Display returns what light is shown as, before it is clamped and encoded.
func (c *Curves) Display(light vec.Vec3) vec.Vec3 {
	p := c.Tone.Map(light.Scale(c.Exposure))
	if c.Response == (Response{}) {
		return p
	}
	return vec.V3(c.Response.at(p.X), c.Response.at(p.Y), c.Response.at(p.Z))
}

func (c *Curves) changesLight() bool {
	return c.Exposure != 1 || c.Tone != pbr.NoTone || c.Response != Response{}
}

// A Response is a tone curve of any shape: what light of 1/256, 1/128 and so on up to 8 is shown as.
// It is straight between those, and from black to the first. The zero value is no curve.
type Response [12]float32

func (r *Response) at(light float32) float32 {
	var shown float32 // at the start of the segment
	from, to := float32(0), float32(1.0/256)
	for _, next := range r {
		if light < to {
			return vec.Lerp(shown, next, (light-from)/(to-from))
		}
		shown = next
		from, to = to, to+to
	}
	return shown
}
