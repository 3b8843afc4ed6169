package tiff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/regress/regress/texture/internal/bitmap"
	"github.com/regress/regress/texture/internal/ifd"
)

// A decoder turns a page's rows into pixels. It holds only one row of a block at a time.
type decoder struct {
	*page
	pix     []byte
	sources []int // the sample of each channel of pix
	size    int   // the bytes of a channel
	one     uint64
	row     []byte
	values  []uint64
}

func (p *page) decode() ([]byte, error) {
	sources := bitmap.Sources(p.channels)
	d := &decoder{page: p, sources: sources[:], row: make([]byte, p.stride())}
	d.values = make([]uint64, p.blockWidth*(p.samples/p.planes))
	switch p.Sample {
	case bitmap.Unorm8:
		d.size, d.one = 1, math.MaxUint8
	case bitmap.Unorm16:
		d.size, d.one = 2, math.MaxUint16
	case bitmap.Half:
		d.size = 2
	case bitmap.Float:
		d.size = 4
	}
	if p.NoAlpha {
		d.sources = sources[:3]
	}
	open, done := p.scheme.open()
	defer done()
	read := func(index int, use func(io.Reader, block) error) error {
		stream, err := open(bytes.NewReader(p.stored(index)))
		if err == nil {
			err = use(stream, p.block(index))
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("strip or tile %d holds fewer pixels than its size calls for", index)
		}
		if err != nil {
			return fmt.Errorf("strip or tile %d is damaged: %w", index, err)
		}
		return nil
	}
	// A large picture must first show the blocks at its ends, which expose a false size.
	const large = 32 << 20
	size, count := p.Width*p.Height*len(d.sources)*d.size, min(p.planes, p.channels)*p.blocksAcross()*p.blocksDown()
	if size >= large {
		for _, i := range slices.Compact([]int{0, count - 1}) {
			if err := read(i, d.skipBlock); err != nil {
				return nil, err
			}
		}
	}
	d.pix = make([]byte, size)
	for i := range count {
		if err := read(i, d.readBlock); err != nil {
			return nil, err
		}
	}
	return d.pix, nil
}

func (d *decoder) skipBlock(stream io.Reader, b block) error {
	_, err := io.CopyN(io.Discard, stream, int64(b.rows*len(d.row)))
	return err
}

// stored returns a block's bytes, with the highest bit first.
func (p *page) stored(index int) []byte {
	const lowestFirst = 2
	data := p.data[p.offsets.At(index):][:p.lengths.At(index)]
	if p.Number(ifd.FillOrder, 1) == lowestFirst {
		data = slices.Clone(data)
		for i, b := range data {
			data[i] = bits.Reverse8(b)
		}
	}
	return data
}

func (d *decoder) readBlock(stream io.Reader, b block) error {
	perPixel, pixelSize := d.samples/d.planes, len(d.sources)*d.size
	for y := b.y; y < b.y+b.rows; y++ {
		if _, err := io.ReadFull(stream, d.row); err != nil {
			return err
		}
		d.unpack(perPixel)
		dst := d.pix[(y*d.Width+b.x)*pixelSize:]
		for channel, source := range d.sources {
			if d.planes > 1 && max(source, 0) != b.plane {
				continue
			}
			if d.bits == 8 && d.photometric == rgb && source != bitmap.Opaque { // as most are, with nothing to convert
				for x := range b.columns {
					dst[x*pixelSize+channel] = byte(d.values[x*perPixel+source-b.plane])
				}
				continue
			}
			for x := range b.columns {
				value := d.one
				if source != bitmap.Opaque {
					value = d.convert(d.values[x*perPixel+source-b.plane], channel)
				}
				for i := range d.size {
					dst[x*pixelSize+channel*d.size+i] = byte(value >> (8 * i))
				}
			}
		}
	}
	return nil
}

// unpack turns the row into values, and undoes the predictor (TIFF 6.0, section 14, and Adobe's technical note 3).
func (d *decoder) unpack(perPixel int) {
	if d.predictor == floatingPoint { // the bytes are differences, in planes from the highest byte down
		for i := perPixel; i < len(d.row); i++ {
			d.row[i] += d.row[i-perPixel]
		}
		for i := range d.values {
			d.values[i] = 0
			for at := i; at < len(d.row); at += len(d.values) {
				d.values[i] = d.values[i]<<8 | uint64(d.row[at])
			}
		}
		return
	}
	for i := range d.values {
		switch d.bits {
		case 8:
			d.values[i] = uint64(d.row[i])
		case 16:
			d.values[i] = uint64(d.Order.Uint16(d.row[2*i:]))
		case 32:
			d.values[i] = uint64(d.Order.Uint32(d.row[4*i:]))
		case 64:
			d.values[i] = d.Order.Uint64(d.row[8*i:])
		default:
			d.values[i] = uint64(bitmap.Field(d.row, i, d.bits))
		}
	}
	if d.predictor == horizontal {
		for i := perPixel; i < len(d.values); i++ {
			d.values[i] = (d.values[i] + d.values[i-perPixel]) & (1<<d.bits - 1)
		}
	}
}

// convert returns the bits of a channel, from those of its sample.
func (d *decoder) convert(value uint64, channel int) uint64 {
	const alpha = 3
	top := uint64(1)<<d.bits - 1
	switch {
	case d.isFloat && d.bits == 64:
		return uint64(math.Float32bits(float32(math.Float64frombits(value))))
	case d.isFloat:
		return value
	case d.photometric == palette && channel != alpha:
		value, top = uint64(d.colours.At(channel<<d.bits+int(value))), math.MaxUint16
	case d.photometric == whiteIsZero && channel != alpha:
		value = top - value
	}
	if top == d.one {
		return value
	}
	return (value*d.one + top/2) / top
}
