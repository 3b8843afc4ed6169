package host

import "github.com/regress/regress/span"

// Storage images and texel buffers are bytes, in which a texel has an offset as a buffer's word does.

// NoTexel is the offset of one that is outside its image.
const NoTexel = -1

// extent is an image's width, its height, and its number of slices, or of faces in all its layers.
func (s *Slot) extent() [3]int32 {
	if s.Texture == nil {
		return [3]int32{}
	}
	return [3]int32{int32(s.Texture.Width), int32(s.Texture.Height), int32(s.Texture.Surfaces(0))}
}

// ImageExtent returns one of the three sizes of a storage image.
func (h *Host) ImageExtent(dst *span.Int, mask *span.Mask, handle *span.Int, axis int) {
	h.each(dst, mask, handle.Len(), func(i int) int32 { return h.slot(handle.At(i)).extent()[axis] })
}

// TexelOffset finds texels.
func (h *Host) TexelOffset(dst *span.Int, mask *span.Mask, handle *span.Int, at [3]*span.Int) {
	h.each(dst, mask, max(handle.Len(), at[0].Len(), at[1].Len(), at[2].Len()), func(i int) int32 {
		slot := h.slot(handle.At(i))
		size, index := slot.extent(), int32(0)
		for k := 2; k >= 0; k-- {
			if uint32(at[k].At(i)) >= uint32(size[k]) {
				return NoTexel
			}
			index = index*size[k] + at[k].At(i)
		}
		return index * int32(slot.Codec.Size)
	})
}

// texel returns its slot and its bytes, which may be nil.
func (h *Host) texel(handle, offset int32) (*Slot, []byte) {
	slot := h.slot(handle)
	if offset < 0 || slot.Codec.Size == 0 || int(offset) > len(slot.Bytes)-slot.Codec.Size {
		return slot, nil
	}
	return slot, slot.Bytes[offset:][:slot.Codec.Size]
}

// ReadTexels gives zeros where there is no texel. Any of dst may be nil.
func (h *Host) ReadTexels(dst []*span.Float, mask *span.Mask, handle, offset *span.Int) {
	for i := range h.Lanes {
		var channels [4]uint32
		if mask.At(i) {
			if slot, bytes := h.texel(handle.At(i), offset.At(i)); bytes != nil {
				channels = slot.Codec.Read(bytes)
			}
		}
		for c, channel := range dst {
			if channel != nil {
				channel.AsInt().Resize(h.Lanes)[i] = int32(channels[c])
			}
		}
	}
}

// WriteTexels writes in the order of the lanes.
func (h *Host) WriteTexels(mask *span.Mask, handle, offset *span.Int, texel []*span.Float) {
	acting := h.acting(mask)
	for i := range h.Lanes {
		if !acting.At(i) {
			continue
		}
		var channels [4]uint32
		for c, channel := range texel {
			channels[c] = uint32(channel.AsInt().At(i))
		}
		if slot, bytes := h.texel(handle.At(i), offset.At(i)); bytes != nil {
			slot.Codec.Write(bytes, channels)
		}
	}
}
