// Package tiff reads the first page of a TIFF or BigTIFF file.
//
// It stands in for golang.org/x/image/tiff, which refuses floats, small palettes and grey with alpha, and
// misreads separate planes. ImageMagick and OpenImageIO write all but the last by default.
package tiff

import (
	"errors"
	"fmt"

	"github.com/regress/regress/texture/internal/bitmap"
	"github.com/regress/regress/texture/internal/ifd"
)

// Limits, beyond those of any picture.
const (
	maxSamples = 16
	maxPages   = 4096 // that are counted
)

type photometric int

const (
	whiteIsZero photometric = iota
	blackIsZero
	rgb
	palette
)

type predictor int

const (
	noPredictor predictor = iota + 1
	horizontal
	floatingPoint
)

// A page is one picture. It is stored in blocks, which are strips or tiles, of one plane or of all its samples.
type page struct {
	bitmap.File
	*ifd.Directory
	data                    []byte
	photometric             photometric
	predictor               predictor
	scheme                  scheme
	samples, bits           int
	channels                int // how many of the samples are shown
	isFloat                 bool
	planes                  int
	blockWidth, blockHeight int
	offsets, lengths        ifd.Values
	colours                 ifd.Values // the palette: every red, then every green, then every blue
}

// Parse reads the tags of a file that starts with one of ifd.Magics.
func Parse(data []byte) (*bitmap.File, error) {
	d, err := ifd.First(data)
	if err != nil {
		return nil, err
	}
	if d.CutOff {
		return nil, bitmap.ErrTruncated
	}
	p := &page{Directory: d, data: data}
	p.File = bitmap.File{
		Width: d.Number(ifd.ImageWidth, 0), Height: d.Number(ifd.ImageLength, 0), Decode: p.decode,
		Orientation: bitmap.OrientationOf(d), ICC: d.Values(ifd.ICCProfile).Bytes, Later: laterPages(d),
	}
	if err := bitmap.CheckSize(p.Width, p.Height); err != nil {
		return nil, err
	}
	for _, step := range []func() error{p.readScheme, p.readSamples, p.readColours, p.readBlocks} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &p.File, nil
}

// laterPages leaves out thumbnails.
func laterPages(d *ifd.Directory) (count int) {
	const isReduced = 1
	for next := range d.Following(maxPages) {
		if next.Number(ifd.NewSubfileType, 0)&isReduced == 0 {
			count++
		}
	}
	return count
}

func unsupported(format string, values ...any) error {
	return bitmap.Unsupported(fmt.Sprintf(format, values...), ".tif")
}

func (p *page) readScheme() error {
	const jpeg, oldJPEG = 7, 6
	number := p.Number(ifd.Compression, 1)
	p.scheme = schemes[number]
	p.predictor = noPredictor
	switch {
	case number == jpeg || number == oldJPEG:
		return unsupported("JPEG compression")
	case p.scheme.open == nil:
		return unsupported("compression %d", number)
	case p.scheme.predicts:
		p.predictor = predictor(p.Number(ifd.Predictor, int(noPredictor)))
	}
	return nil
}

func (p *page) readSamples() error {
	const unsigned, float = 1, 3
	p.samples, p.bits = p.Number(ifd.SamplesPerPixel, 1), p.Number(ifd.BitsPerSample, 1)
	if p.samples < 1 || p.samples > maxSamples {
		return fmt.Errorf("%d samples a pixel are outside the limits of 1 to %d", p.samples, maxSamples)
	}
	for i, all := 0, p.Values(ifd.BitsPerSample); i < min(all.Len(), p.samples); i++ {
		if all.At(i) != p.bits {
			return unsupported("a mix of %d and %d bits", p.bits, all.At(i))
		}
	}
	format := p.Number(ifd.SampleFormat, unsigned)
	p.isFloat = format == float
	switch {
	case p.isFloat && p.bits == 16:
		p.Sample = bitmap.Half
	case p.isFloat && (p.bits == 32 || p.bits == 64):
		p.Sample = bitmap.Float
	case format == unsigned && p.bits >= 1 && p.bits <= 8:
		p.Sample = bitmap.Unorm8
	case format == unsigned && (p.bits > 8 && p.bits <= 16 || p.bits == 32):
		p.Sample = bitmap.Unorm16
	default:
		return unsupported("the sample format %d in %d bits", format, p.bits)
	}
	fits := p.predictor == horizontal && p.bits%8 == 0 || p.predictor == floatingPoint && p.isFloat
	if p.predictor != noPredictor && !fits {
		return unsupported("predictor %d in %d bits", p.predictor, p.bits)
	}
	return nil
}

func (p *page) readColours() error {
	const associated, unassociated = 1, 2
	p.photometric = photometric(p.Number(ifd.Photometric, int(blackIsZero)))
	p.channels, p.colours = 1, p.Values(ifd.ColorMap)
	switch {
	case p.photometric > palette:
		return unsupported("a colour space other than RGB and grey (photometric %d)", p.photometric)
	case p.isFloat && (p.photometric == palette || p.photometric == whiteIsZero):
		return unsupported("photometric %d in floats", p.photometric)
	case p.photometric == rgb && p.samples < 3:
		return fmt.Errorf("RGB cannot have %d samples a pixel", p.samples)
	case p.photometric == rgb:
		p.channels = 3
	case p.photometric == palette && (p.bits > 16 || p.colours.Len() != 3<<p.bits):
		return errors.New("its palette is missing, or of the wrong size")
	}
	// A test program that gives no kind for a fourth sample means alpha.
	if p.samples > p.channels {
		kind := p.Number(ifd.ExtraSamples, unassociated)
		if p.samples == p.channels+1 || kind == associated || kind == unassociated {
			p.channels++
			p.Premultiplied = kind == associated
		}
	}
	p.NoAlpha = p.isFloat && p.channels%2 == 1
	return nil
}

func (p *page) readBlocks() error {
	const separate = 2
	p.planes = 1
	if p.Number(ifd.Planar, 1) == separate {
		p.planes = p.samples
	}
	p.blockWidth, p.blockHeight = p.Width, min(p.Height, p.Number(ifd.RowsPerStrip, p.Height))
	p.offsets, p.lengths = p.Values(ifd.StripOffsets), p.Values(ifd.StripByteCounts)
	if p.Values(ifd.TileOffsets).Len() > 0 {
		p.blockWidth, p.blockHeight = p.Number(ifd.TileWidth, 0), p.Number(ifd.TileLength, 0)
		p.offsets, p.lengths = p.Values(ifd.TileOffsets), p.Values(ifd.TileByteCounts)
	}
	if err := bitmap.CheckSize(p.blockWidth, p.blockHeight); err != nil {
		return fmt.Errorf("its strips or tiles: %w", err)
	}
	count, has := p.planes*p.blocksAcross()*p.blocksDown(), min(p.offsets.Len(), p.lengths.Len())
	if has < count {
		return fmt.Errorf("it has %d strips or tiles, where its size calls for %d", has, count)
	}
	total := 0
	for i := range count {
		if p.offsets.At(i)+p.lengths.At(i) > len(p.data) {
			return bitmap.ErrTruncated
		}
		size := p.stride() * p.block(i).rows
		total += size
		if size > p.lengths.At(i)*p.scheme.ratio || total > len(p.data)*p.scheme.ratio {
			return fmt.Errorf("its data cannot hold %d x %d pixels", p.Width, p.Height)
		}
	}
	return nil
}

func (p *page) blocksAcross() int { return (p.Width + p.blockWidth - 1) / p.blockWidth }

func (p *page) blocksDown() int { return (p.Height + p.blockHeight - 1) / p.blockHeight }

// stride returns the bytes of one row of a block.
func (p *page) stride() int { return (p.blockWidth*(p.samples/p.planes)*p.bits + 7) / 8 }

// A block is the part of a picture that a strip or a tile holds.
type block struct{ plane, x, y, columns, rows int }

func (p *page) block(index int) block {
	across, down := p.blocksAcross(), p.blocksDown()
	x, y := index%across*p.blockWidth, index/across%down*p.blockHeight
	return block{index / (across * down), x, y, min(p.blockWidth, p.Width-x), min(p.blockHeight, p.Height-y)}
}
