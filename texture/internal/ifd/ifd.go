// Package ifd reads image file directories: the tables of tags in TIFF, BigTIFF and EXIF (TIFF 6.0, section 2).
package ifd

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
)

// Magics are the starts of TIFF and BigTIFF, in each byte order.
var Magics = []string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}

// A Tag names a field of a directory.
type Tag uint16

const (
	NewSubfileType  Tag = 254
	ImageWidth      Tag = 256
	ImageLength     Tag = 257
	BitsPerSample   Tag = 258
	Compression     Tag = 259
	Photometric     Tag = 262
	FillOrder       Tag = 266
	StripOffsets    Tag = 273
	Orientation     Tag = 274
	SamplesPerPixel Tag = 277
	RowsPerStrip    Tag = 278
	StripByteCounts Tag = 279
	Planar          Tag = 284
	Predictor       Tag = 317
	ColorMap        Tag = 320
	TileWidth       Tag = 322
	TileLength      Tag = 323
	TileOffsets     Tag = 324
	TileByteCounts  Tag = 325
	ExtraSamples    Tag = 338
	SampleFormat    Tag = 339
	ICCProfile      Tag = 34675
)

// A Directory is the fields of one picture.
type Directory struct {
	Order binary.ByteOrder
	// CutOff says that the values of some field lie outside the file. That field reads as absent.
	CutOff bool
	file   []byte
	word   int // the bytes of an offset: 4, or 8 in BigTIFF
	fields map[Tag]Values
	next   int
}

// Values are a field's whole numbers, which are read only when they are asked for.
type Values struct {
	Bytes []byte
	size  int
	order binary.ByteOrder
}

// Len returns how many values there are.
func (v Values) Len() int { return len(v.Bytes) / max(1, v.size) }

// At returns a value. One too large for any file is cut down, so that sums cannot overflow.
func (v Values) At(i int) int {
	b := v.Bytes[i*v.size:]
	switch v.size {
	case 1:
		return int(b[0])
	case 2:
		return int(v.order.Uint16(b))
	case 4:
		return int(v.order.Uint32(b))
	default:
		return int(min(v.order.Uint64(b), math.MaxInt>>8))
	}
}

// typeSizes has the field types that hold whole numbers: BYTE, SHORT, LONG, UNDEFINED and LONG8.
var typeSizes = map[uint16]int{1: 1, 3: 2, 4: 4, 7: 1, 16: 8}

var errTruncated = errors.New("truncated in its table of tags")

// First reads a file's header and first directory.
func First(file []byte) (*Directory, error) {
	const bigVersion = 43
	if len(file) < 16 {
		return nil, errTruncated
	}
	header := Directory{Order: binary.LittleEndian, file: file, word: 4}
	if file[0] == 'M' {
		header.Order = binary.BigEndian
	}
	if header.Order.Uint16(file[2:]) == bigVersion {
		header.word = 8
	}
	header.next = header.number(file[header.word:], header.word)
	return header.readNext()
}

// Following returns at most so many later directories. It stops at one that is damaged, or has come before.
func (d *Directory) Following(most int) iter.Seq[*Directory] {
	return func(yield func(*Directory) bool) {
		var seen []int
		for last := d; last.next != 0 && len(seen) < most && !slices.Contains(seen, last.next); {
			seen = append(seen, last.next)
			next, err := last.readNext()
			if err != nil || !yield(next) {
				return
			}
			last = next
		}
	}
}

func (d *Directory) readNext() (*Directory, error) {
	const mostFields = 512
	countSize, entrySize := 2, 4+2*d.word
	if d.word == 8 {
		countSize = 8
	}
	if d.next+countSize > len(d.file) {
		return nil, errTruncated
	}
	count, entries := d.number(d.file[d.next:], countSize), d.file[d.next+countSize:]
	if count*entrySize > len(entries) {
		return nil, errTruncated
	}
	if count > mostFields {
		return nil, fmt.Errorf("%d tags are over the limit of %d", count, mostFields)
	}
	next := &Directory{Order: d.Order, file: d.file, word: d.word, fields: map[Tag]Values{}}
	for i := range count {
		next.add(entries[i*entrySize:][:entrySize])
	}
	if link := entries[count*entrySize:]; len(link) >= d.word {
		next.next = d.number(link, d.word)
	}
	return next, nil
}

func (d *Directory) add(entry []byte) {
	size := typeSizes[d.Order.Uint16(entry[2:])]
	length, values := size*d.number(entry[4:], d.word), entry[4+d.word:]
	if length > d.word {
		offset := d.number(values, d.word)
		if offset+length > len(d.file) {
			d.CutOff = true
			return
		}
		values = d.file[offset:]
	}
	d.fields[Tag(d.Order.Uint16(entry))] = Values{values[:length], size, d.Order}
}

func (d *Directory) number(b []byte, size int) int { return Values{b, size, d.Order}.At(0) }

// Values returns those of a field, which are none if it is absent.
func (d *Directory) Values(tag Tag) Values { return d.fields[tag] }

// Number returns a field's first value.
func (d *Directory) Number(tag Tag, ifAbsent int) int {
	if values := d.fields[tag]; values.Len() > 0 {
		return values.At(0)
	}
	return ifAbsent
}
