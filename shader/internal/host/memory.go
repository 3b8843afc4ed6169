package host

import (
	"encoding/binary"

	"github.com/regress/regress/span"
)

// Outside a buffer, a load gives 0 and a store does nothing.

func (h *Host) bytes(handle int32) []byte {
	if handle == SharedHandle {
		return h.Shared
	}
	return h.slot(handle).Bytes
}

// word returns four bytes of a buffer, or nil.
func (h *Host) word(handle, offset int32) []byte {
	bytes := h.bytes(handle)
	if offset < 0 || int(offset) > len(bytes)-4 {
		return nil
	}
	return bytes[offset:][:4]
}

func read(word []byte) int32 {
	if word == nil {
		return 0
	}
	return int32(binary.LittleEndian.Uint32(word))
}

func write(word []byte, value int32) {
	if word != nil {
		binary.LittleEndian.PutUint32(word, uint32(value))
	}
}

// each sets dst lane by lane, or once if all that it depends on is uniform. Other lanes than a mask's get 0.
func (h *Host) each(dst *span.Int, mask *span.Mask, longest int, value func(lane int) int32) {
	if longest == 0 {
		dst.Set(value(0))
		return
	}
	lanes := dst.Resize(h.Lanes)
	for i := range lanes {
		lanes[i] = 0
		if mask.At(i) {
			lanes[i] = value(i)
		}
	}
}

// Load reads a word at a constant number of bytes past an offset.
func (h *Host) Load(dst *span.Int, mask *span.Mask, handle, offset *span.Int, past int32) {
	h.each(dst, mask, max(handle.Len(), offset.Len()), func(i int) int32 {
		return read(h.word(handle.At(i), offset.At(i)+past))
	})
}

// Store writes words in the order of their lanes.
func (h *Host) Store(mask *span.Mask, handle, offset *span.Int, past int32, value *span.Int) {
	acting := h.acting(mask)
	for i := range h.Lanes {
		if acting.At(i) {
			write(h.word(handle.At(i), offset.At(i)+past), value.At(i))
		}
	}
}

// Size returns a buffer's, in bytes.
func (h *Host) Size(dst *span.Int, mask *span.Mask, handle *span.Int) {
	h.each(dst, mask, handle.Len(), func(i int) int32 { return int32(len(h.bytes(handle.At(i)))) })
}

// An Update gives the word that an atomic operation leaves.
type Update func(old, value, comparator int32) int32

// Atomic updates words in the order of their lanes, and returns what each held before. dst may be nil.
func (h *Host) Atomic(dst *span.Int, mask *span.Mask, handle, offset, value, comparator *span.Int, update Update) {
	if dst == nil {
		dst = h.Stack.Int()
	}
	h.each(dst, h.acting(mask), h.Lanes, func(i int) int32 {
		word := h.word(handle.At(i), offset.At(i))
		old := read(word)
		write(word, update(old, value.At(i), comparator.At(i)))
		return old
	})
}

// local returns a word of the lanes' own arrays, by its offset in bytes.
func (h *Host) local(offset int32) *span.Int {
	return h.locals[min(uint32(offset)/4, uint32(len(h.locals)-1))].AsInt()
}

// MakeLocals gives the lanes so many words.
func (h *Host) MakeLocals(words int) { h.locals = make([]span.Float, words) }

// ClearLocals sets some words to 0 in every lane.
func (h *Host) ClearLocals(first, count int) {
	for k := range count {
		h.locals[first+k].Set(0)
	}
	h.Spend(count / 4)
}

// LoadLocal is Load for the lanes' own arrays.
func (h *Host) LoadLocal(dst *span.Int, mask *span.Mask, offset *span.Int, past int32) {
	if offset.Len() == 0 {
		dst.Copy(h.local(offset.At(0) + past))
		return
	}
	h.each(dst, mask, offset.Len(), func(i int) int32 { return h.local(offset.At(i) + past).At(i) })
}

// StoreLocal is Store for the lanes' own arrays, which helper lanes write too.
func (h *Host) StoreLocal(mask *span.Mask, offset *span.Int, past int32, value *span.Int) {
	if offset.Len() == 0 {
		word := h.local(offset.At(0) + past)
		word.Select(mask, value, word)
		return
	}
	for i := range h.Lanes {
		if mask.At(i) {
			h.local(offset.At(i) + past).Values(h.Lanes)[i] = value.At(i)
		}
	}
}
