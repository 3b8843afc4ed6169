package exr

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/x448/float16"

	"github.com/regress/regress/internal/pages"
	"github.com/regress/regress/internal/parallel"
)

// Decode returns the data window, top row first, with the components of Order
// interleaved, little-endian and as stored. The caller has checked the size.
func (f *File) Decode() ([]byte, error) { return f.DecodeLevel(0) }

// DecodeLevel is Decode for a level below Levels.
func (f *File) DecodeLevel(level int) ([]byte, error) {
	pixels, err := f.decode(level, []Layer{f.main})
	if err != nil {
		return nil, err
	}
	return pixels[0], nil
}

// A destination is the place of one channel among interleaved texels.
type destination struct {
	pixels    []byte // from its first sample on
	step      int    // bytes in a texel
	sample    sampleType
	component int // its place in a texel
}

// decode returns the texels of some layers, which share no channel, in one pass over the chunks.
func (f *File) decode(level int, layers []Layer) ([][]byte, error) {
	chunks, err := f.chunks(level)
	if err != nil {
		return nil, err
	}
	f = new(*f)
	f.Width, f.Height = f.levelSize(level)
	f.channels = slices.Clone(f.channels)
	size := 0
	for _, l := range layers {
		size += f.Width * f.Height * l.TexelSize()
	}
	if err := f.checkBeforeAllocating(chunks, size); err != nil {
		return nil, err
	}
	pixels := make([][]byte, len(layers))
	for i, l := range layers {
		pixels[i] = make([]byte, f.Width*f.Height*l.TexelSize())
		pages.PreferHuge(pixels[i])
		for component, source := range l.sources {
			if source != absent {
				first := pixels[i][component*l.sample.size():]
				f.channels[source].to = &destination{first, l.TexelSize(), l.sample, component}
			}
		}
	}
	return pixels, f.unpack(chunks, size)
}

// checkBeforeAllocating unpacks chunks of a large picture and keeps nothing, so that a false header costs no memory.
// The first and last chunks show a false size. A file that expands as much as a bomb has all of its chunks checked.
func (f *File) checkBeforeAllocating(chunks []chunk, size int) error {
	const large, suspiciousRatio = 32 << 20, 64
	if size < large {
		return nil
	}
	err := f.unpack([]chunk{chunks[0], chunks[len(chunks)-1]}, 0)
	if err == nil && size/len(f.data) > suspiciousRatio {
		return f.unpack(chunks, 0)
	}
	return err
}

// unpack decodes chunks into the channels' destinations, which take size bytes in all. A dry
// run has none. Of several errors it returns the earliest chunk's.
func (f *File) unpack(chunks []chunk, size int) error {
	texelSize := f.storedTexelSize()
	// Large chunks get fewer threads, to keep their scratch well below the picture's size.
	affordable := int64(max(maxScratch, size/4)) / min(chunks[0].unpackedSize(texelSize), maxScratch)
	decoders := make([]decoder, min(int(affordable), runtime.GOMAXPROCS(0), len(chunks)))
	for i := range decoders {
		decoders[i] = decoder{file: f, texelSize: texelSize, dryRun: size == 0}
	}
	errs := make([]error, len(chunks))
	var failed atomic.Int64 // the index of a chunk that failed; later ones need not be tried
	failed.Store(math.MaxInt64)
	parallel.Workers(len(decoders), len(chunks), func(worker, i int) {
		if int64(i) > failed.Load() {
			return
		}
		if err := decoders[worker].decode(chunks[i]); err != nil {
			errs[i] = fmt.Errorf("%w in the %s chunk at %d, %d", err, f.compression.name, chunks[i].x, chunks[i].y)
			failed.Store(int64(i))
		}
	})
	return cmp.Or(errs...)
}

// A decoder is one thread's state: the chunk at hand, and memory to use again.
type decoder struct {
	chunk
	file      *File
	texelSize int // as stored
	dryRun    bool

	scratch, row []byte
	deflated     bytes.Reader
	inflater     io.Reader
	huffman      huffman
	palette      []uint16
}

func (d *decoder) decode(c chunk) error {
	d.chunk = c
	if int64(len(c.packed)) == d.size() { // compression would not have helped
		return d.unpackRaw(c.packed)
	}
	return d.file.compression.unpack(d, c.packed)
}

func (d *decoder) size() int64 { return d.unpackedSize(d.texelSize) }

// reserve returns scratch memory, which is good until the next call.
func (d *decoder) reserve(size int64) ([]byte, error) {
	if size > maxScratch {
		return nil, fmt.Errorf("%d MiB, over the limit of %d,", (size+1<<20-1)>>20, maxScratch>>20)
	}
	return resize(&d.scratch, int(size)), nil
}

func resize(buffer *[]byte, size int) []byte {
	if size > len(*buffer) {
		*buffer = make([]byte, size)
	}
	return (*buffer)[:size:size]
}

// rows yields the chunk's rows in their usual order: each channel of each line.
func (d *decoder) rows(yield func(y int, c *channel) bool) {
	for y := range d.height {
		for i := range d.file.channels {
			if !yield(y, &d.file.channels[i]) {
				return
			}
		}
	}
}

func (d *decoder) rowSize(c *channel) int { return d.width * c.sample.size() }

func (d *decoder) wants(c *channel) bool { return c.to != nil }

func (d *decoder) unpackRaw(raw []byte) error {
	for y, c := range d.rows {
		d.store(c, y, c.sample, raw)
		raw = raw[d.rowSize(c):]
	}
	return nil
}

// store copies a row of the chunk, from the start of samples, into the picture.
func (d *decoder) store(c *channel, y int, from sampleType, samples []byte) {
	if !d.wants(c) {
		return
	}
	step := c.to.step
	out := c.to.pixels[((d.y+y)*d.file.Width+d.x)*step:]
	switch {
	case c.to.sample == halfSample:
		for x := range d.width {
			le.PutUint16(out[x*step:], words(samples).at(x))
		}
	case from == halfSample:
		for x := range d.width {
			le.PutUint32(out[x*step:], math.Float32bits(widen(words(samples).at(x))))
		}
	case from == uintSample && c.to.sample == floatSample:
		for x := range d.width {
			le.PutUint32(out[x*step:], math.Float32bits(float32(le.Uint32(samples[4*x:]))))
		}
	default:
		for x := range d.width {
			le.PutUint32(out[x*step:], le.Uint32(samples[4*x:]))
		}
	}
}

func widen(half uint16) float32   { return float16.Frombits(half).Float32() }
func narrow(value float32) uint16 { return float16.Fromfloat32(value).Bits() }
