package unit

import (
	"encoding/binary"

	"github.com/regress/regress/internal/atlas"
	"github.com/regress/regress/vec"
)

// A Store is a texture's levels from the base on, as floats or as the 8-bit codes that it keeps itself.
type Store struct {
	Traits
	floats *atlas.Atlas
	codes  *Codes
	layout layout
}

// Traits are what is known of a store's texels.
type Traits struct {
	Channels int // that can differ from (0, 0, 0, 1)
	Border   vec.Vec4
	Infinite bool // some of them may be, or NaN
}

// A layout gives a texel its index: in all of an atlas, or within its level of codes.
type layout struct {
	start        [atlas.MaxLevels]int32
	margin       int32
	zero, border int32 // the indices of two texels that are no part of the texture
}

// Codes is texels of one to four bytes, each of which is a channel.
type Codes struct {
	Levels    [][]byte
	TexelSize int
	Decoding
}

// A Decoding gives the value that is filtered for each code.
type Decoding struct {
	Values [4][256]float32
	Shift  [4]uint32 // to each channel's code, in a little-endian word

	border [4]float32
	linear [4]bool // the values are those of unorm
}

// InFloats returns a store of an atlas.
func InFloats(a *atlas.Atlas, traits Traits) Store {
	l := layout{start: a.Start, margin: 1, zero: 0, border: 1}
	a.Texels[l.border] = traits.Border
	return Store{Traits: traits, floats: a, layout: l}
}

// Atlas returns what InFloats was given.
func (s *Store) Atlas() *atlas.Atlas { return s.floats }

// InCodes returns a store that shares a texture's bytes. It cannot serve a seamless cube.
func InCodes(c *Codes, traits Traits) Store {
	c.border = traits.Border.Array()
	for channel := range c.Values {
		c.linear[channel] = true
		for code, value := range c.Values[channel] {
			c.linear[channel] = c.linear[channel] && value == unorm(int32(code))
		}
	}
	return Store{Traits: traits, codes: c, layout: layout{zero: -1, border: -2}}
}

// unorm is code / 255, correctly rounded. In binary that quotient is the code's eight bits repeated, so two
// multiplications make it: the first repeats them once, and the second repeats those sixteen.
func unorm(code int32) float32 {
	twice := float32(float32(code) * 0x1.01p-8)
	return twice + float32(twice*0x1.0001p-16)
}

// read fetches and decodes the first channels of the texels that have been found.
func (j job) read(which, channels int) {
	if j.floats != nil {
		fetchFloats(j.batch, j.floats.Texels, j.count(), j.n)
	} else {
		j.fetchCodes(which)
		decode(j.batch, &j.codes.Decoding, &j.layout, j.count(), channels, j.n)
	}
	if j.NVIDIA.Tagged {
		untag(j.batch, j.n)
	}
}

// fetchCodes is no kernel, because each level is an allocation of its own, which an int32 may not reach.
func (j job) fetchCodes(which int) {
	store := j.codes
	levels, size := store.Levels, store.TexelSize
	for k := range j.count() {
		index, codes := j.index[k][:j.n], j.words[k][:j.n]
		for i, level := range j.level[which][:j.n] {
			texels, at := levels[level], size*int(max(index[i], 0))
			if at+4 <= len(texels) {
				codes[i] = binary.LittleEndian.Uint32(texels[at : at+4])
				continue
			}
			var last [4]byte
			copy(last[:], texels[at:])
			codes[i] = binary.LittleEndian.Uint32(last[:])
		}
	}
}
