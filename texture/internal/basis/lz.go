package basis

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
)

// maxBlocks limits a file's blocks over all of its levels. 16384 x 16384 with mips has two thirds of it.
const maxBlocks = 1 << 25

const etc1Bytes = 8

// A Level is a mip level under BasisLZ.
type Level struct {
	Data          []byte
	Width, Height int // in texels
	Layers        int // which are the frames of a video
	PerLayer      int // images: faces, or the depth of a 3D texture
}

func (l Level) images() int { return l.Layers * l.PerLayer }
func (l Level) across() int { return (l.Width + 3) / 4 }
func (l Level) down() int   { return (l.Height + 3) / 4 }

// globalHeader starts the "BasisLZ Global Data".
type globalHeader struct {
	Endpoints, Selectors                                    uint16
	EndpointBytes, SelectorBytes, TableBytes, ExtendedBytes uint32
}

// An imageDescriptor finds the slices of an image in its level: that of colour, and that of alpha.
type imageDescriptor struct {
	Flags  uint32
	Slices [2]struct{ Offset, Length uint32 }
}

const pFrameFlag = 2

// Expand undoes BasisLZ, and returns each level's images as ETC1 blocks. With alpha, each block of colour is followed
// by one of alpha. The levels' shapes must be positive, and within the limits of a texture.
func Expand(global []byte, levels []Level, alpha bool) ([][]byte, error) {
	images, blocks := 0, 0
	for _, level := range levels {
		images += level.images()
		blocks += level.images() * level.across() * level.down()
	}
	if blocks > maxBlocks {
		return nil, fmt.Errorf("%d blocks are over the limit of %d", blocks, maxBlocks)
	}
	book, descriptors, err := readGlobal(global, images)
	if err != nil {
		return nil, err
	}
	f := file{book, descriptors, levels, 1}
	if alpha {
		f.slices = 2
	}
	// A few bytes can stand for a huge picture, so the whole file is proved sound before room is made for it.
	if err := f.decode(nil); err != nil {
		return nil, err
	}
	out := make([][]byte, len(levels))
	for i, level := range levels {
		out[i] = make([]byte, level.images()*level.across()*level.down()*f.slices*etc1Bytes)
	}
	return out, f.decode(out)
}

func readGlobal(data []byte, images int) (*codebook, []imageDescriptor, error) {
	var h globalHeader
	start, err := binary.Decode(data, binary.LittleEndian, &h)
	need := uint64(start) + uint64(images)*uint64(binary.Size(imageDescriptor{}))
	need += uint64(h.EndpointBytes) + uint64(h.SelectorBytes) + uint64(h.TableBytes)
	if err != nil || need > uint64(len(data)) {
		return nil, nil, fmt.Errorf("%d bytes of global data cannot hold the codebooks and %d images",
			len(data), images)
	}
	if h.Endpoints == 0 || h.Selectors == 0 {
		return nil, nil, errors.New("a codebook is empty")
	}
	descriptors := make([]imageDescriptor, images)
	length, err := binary.Decode(data[start:], binary.LittleEndian, descriptors)
	endpoints := data[start+length:]
	selectors := endpoints[h.EndpointBytes:]
	tables := selectors[h.SelectorBytes:]
	book := new(codebook)
	return book, descriptors, cmp.Or(err,
		book.readEndpoints(endpoints[:h.EndpointBytes], int(h.Endpoints)),
		book.readSelectors(selectors[:h.SelectorBytes], int(h.Selectors)),
		book.readTables(tables[:h.TableBytes]))
}

type file struct {
	*codebook
	descriptors []imageDescriptor
	levels      []Level
	slices      int // of each image
}

// decode reads every slice, and writes the blocks to out unless that is nil.
func (f *file) decode(out [][]byte) error {
	descriptors := f.descriptors
	for i, level := range f.levels {
		var dst []byte
		if out != nil {
			dst = out[i]
		}
		for first := range level.PerLayer {
			for slice := range f.slices {
				if err := f.decodeFrames(dst, level, descriptors, first, slice); err != nil {
					return fmt.Errorf("level %d, %w", i, err)
				}
			}
		}
		descriptors = descriptors[level.images():]
	}
	return nil
}

// decodeFrames reads one slice of one face through all the layers, since each frame of a video builds on the last.
func (f *file) decodeFrames(dst []byte, level Level, descriptors []imageDescriptor, first, slice int) error {
	across, down := level.across(), level.down()
	// Only a video needs more than two rows, and only for its texels: no index decides how the bits are read.
	kept := min(down, 2)
	if level.Layers > 1 && dst != nil {
		kept = down
	}
	frame := make([]block, across*kept)
	stride := f.slices * etc1Bytes
	for image := first; image < level.images(); image += level.PerLayer {
		r, err := f.open(level, descriptors[image], slice, image == first)
		var above []block
		for y := 0; y < down && err == nil; y++ {
			row := frame[y%kept*across:][:across]
			err = r.readRow(row, above, y)
			if dst != nil {
				f.store(dst[(image*down+y)*across*stride+slice*etc1Bytes:], row, stride)
			}
			above = row
		}
		if err != nil {
			return fmt.Errorf("the %s of image %d: %w", [...]string{"colour", "alpha"}[slice], image, err)
		}
	}
	return nil
}

func (f *file) open(level Level, d imageDescriptor, slice int, firstFrame bool) (*sliceReader, error) {
	place, pFrame := d.Slices[slice], d.Flags&pFrameFlag != 0
	switch {
	case place.Length == 0:
		return nil, errors.New("it is missing")
	case uint64(place.Offset)+uint64(place.Length) > uint64(len(level.Data)):
		return nil, errors.New("it lies outside its level")
	case pFrame && firstFrame:
		return nil, errors.New("it builds on an earlier frame, but is the first")
	}
	return f.newSliceReader(level.Data[place.Offset:][:place.Length], level.across(), pFrame), nil
}

// store writes a row as ETC1 blocks, a stride apart.
func (c *codebook) store(dst []byte, row []block, stride int) {
	for x, b := range row {
		binary.BigEndian.PutUint64(dst[x*stride:], uint64(c.endpoints[b.endpoint])<<32|uint64(c.selectors[b.selector]))
	}
}
