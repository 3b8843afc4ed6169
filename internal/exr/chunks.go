package exr

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// A tiled file's level mode is one of these, with a flag.
const (
	oneLevel = iota
	mipLevels
	ripLevels
	roundUp = 1 << 4
)

// A chunk is a rectangle of the picture that is compressed by itself.
type chunk struct {
	x, y, width, height int
	packed              []byte
}

func (c chunk) unpackedSize(texelSize int) int64 {
	return int64(c.width) * int64(c.height) * int64(texelSize)
}

// A level is a grid of chunks.
type level struct{ x, y, columns, rows int }

// levels lists them in the order of the offset table.
func (f *File) levels() (levels []level) {
	sizes := func(size int) []int {
		round := 0 // halving rounds up if 1 is taken off before, and put back after
		if f.levelMode&roundUp != 0 {
			round = 1
		}
		all := make([]int, bits.Len(uint(size-round))+round)
		for i := range all {
			all[i] = (size-round)>>i + round
		}
		return all
	}
	widths, heights := sizes(f.Width), sizes(f.Height)
	add := func(x, y int) {
		width, height := widths[min(x, len(widths)-1)], heights[min(y, len(heights)-1)]
		levels = append(levels, level{x, y, ceilDiv(width, f.chunkWidth), ceilDiv(height, f.chunkHeight)})
	}
	switch f.levelMode &^ roundUp {
	case oneLevel:
		add(0, 0)
	case mipLevels:
		for i := range max(len(widths), len(heights)) {
			add(i, i)
		}
	case ripLevels:
		for y := range heights {
			for x := range widths {
				add(x, y)
			}
		}
	}
	return levels
}

// Levels returns how many mip levels can be decoded. Rip maps, and levels whose
// sizes are rounded up, do not make a GPU's chain and count as one.
func (f *File) Levels() int {
	powersOfTwo := bits.OnesCount(uint(f.Width*f.Height)) == 1
	if f.levelMode == mipLevels || f.levelMode == mipLevels|roundUp && powersOfTwo {
		return len(f.levels())
	}
	return 1
}

func (f *File) levelSize(level int) (width, height int) {
	return max(1, f.Width>>level), max(1, f.Height>>level)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// An extent is the bytes of the file that a chunk takes, with its header.
type extent struct{ start, end int }

// chunks returns those of one level, having checked those of every level against
// the file. Whatever the line order, the offset table runs from the top.
func (f *File) chunks(wanted int) ([]chunk, error) {
	levels, texelSize := f.levels(), f.storedTexelSize()
	var count int64
	for _, l := range levels {
		count += int64(l.columns) * int64(l.rows)
	}
	switch {
	case 8*count > int64(len(f.offsets)):
		return nil, errors.New("truncated in the offset table")
	case count > maxChunks:
		return nil, fmt.Errorf("%d chunks are over the limit of %d", count, maxChunks)
	case chunk{width: f.Width, height: f.Height}.unpackedSize(texelSize) > maxUnpacked:
		return nil, fmt.Errorf("the %d channels are over the limit of %d GiB", len(f.channels), maxUnpacked>>30)
	}

	chunks := make([]chunk, 0, levels[wanted].columns*levels[wanted].rows)
	width, height := f.levelSize(wanted)
	extents := make([]extent, 0, count)
	for depth, l := range levels {
		for i := range l.columns * l.rows {
			column, row := i%l.columns, i/l.columns
			at, packed, err := f.locate(le.Uint64(f.offsets[8*len(extents):]), l, column, row)
			if err == nil && depth == wanted {
				x, y := column*f.chunkWidth, row*f.chunkHeight
				chunks = append(chunks, chunk{x, y, min(f.chunkWidth, width-x), min(f.chunkHeight, height-y), packed})
				err = f.compression.checkSizes(int64(len(packed)), chunks[i].unpackedSize(texelSize))
			}
			if err != nil {
				return nil, fmt.Errorf("%w in chunk %d of %d", err, len(extents)+1, count)
			}
			extents = append(extents, at)
		}
	}

	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	end := len(f.data) - len(f.offsets) + 8*len(extents)
	for _, e := range extents {
		if e.start < end {
			return nil, fmt.Errorf("chunks overlap at byte %d", e.start)
		}
		end = e.end
	}
	return chunks, nil
}

// locate reads a chunk's header, which must give the place that the table implies.
func (f *File) locate(offset uint64, l level, column, row int) (at extent, packed []byte, err error) {
	if offset == 0 { // writers fill the table in last
		return at, nil, errors.New("left unfinished by its writer")
	}
	if offset > uint64(len(f.data)) {
		return at, nil, errTruncated
	}
	r := reader{rest: f.data[offset:]}
	inPlace := !f.multipart || r.int32() == f.part
	if f.tiled {
		inPlace = inPlace && [...]int{r.int32(), r.int32(), r.int32(), r.int32()} == [...]int{column, row, l.x, l.y}
	} else {
		inPlace = inPlace && r.int32() == f.origin.Y+row*f.chunkHeight
	}
	if !inPlace && !r.short {
		return at, nil, errors.New("wrong coordinates")
	}
	packed = r.bytes(r.int32())
	if r.short {
		return at, nil, errTruncated
	}
	return extent{int(offset), len(f.data) - len(r.rest)}, packed, nil
}
