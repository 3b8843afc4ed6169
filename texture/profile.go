package texture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/zlib"

	"github.com/regress/regress/texture/internal/jfif"
)

// A ColorProfile describes the colour space that a picture file declares, such as `sRGB`, `gamma 2.2` or
// `ICC "Display P3" 5e0a91c3`. It is empty if the file declares none. Equal declarations have equal descriptions.
type ColorProfile string

// SRGBProfile is declared by a PNG's sRGB chunk, or by the cICP chunk that means the same.
const SRGBProfile ColorProfile = "sRGB"

const (
	damagedICC  ColorProfile = "ICC (damaged)"
	maxICCBytes              = 16 << 20
)

var be = binary.BigEndian

// pngProfile takes a PNG's chunks by type, in the precedence of the specification's third edition, section 4.3.
func pngProfile(chunks map[string][]byte) ColorProfile {
	if points := chunks["cICP"]; len(points) == 4 {
		if string(points) == "\x01\x0d\x00\x01" {
			return SRGBProfile
		}
		return ColorProfile(fmt.Sprintf("cICP %d/%d/%d/%d", points[0], points[1], points[2], points[3]))
	}
	if chunk, ok := chunks["iCCP"]; ok {
		_, compressed, _ := bytes.Cut(chunk, []byte{0, 0}) // after the name and the method
		return compressedICCProfile(compressed)
	}
	if _, ok := chunks["sRGB"]; ok {
		return SRGBProfile
	}
	const unit = 100000
	var parts []string
	if gamma := chunks["gAMA"]; len(gamma) == 4 && be.Uint32(gamma) != 0 {
		parts = append(parts, fmt.Sprintf("gamma %.3g", unit/float64(be.Uint32(gamma))))
	}
	if points := chunks["cHRM"]; len(points) == 32 {
		for i, name := range []string{"white", "red", "green", "blue"} {
			x, y := be.Uint32(points[8*i:]), be.Uint32(points[8*i+4:])
			parts = append(parts, fmt.Sprintf("%s (%.3f, %.3f)", name, float64(x)/unit, float64(y)/unit))
		}
	}
	return ColorProfile(strings.Join(parts, ", "))
}

func compressedICCProfile(compressed []byte) ColorProfile {
	r, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return damagedICC
	}
	icc, err := io.ReadAll(io.LimitReader(r, maxICCBytes))
	if err != nil {
		return damagedICC
	}
	return iccProfile(icc)
}

// jpegProfile joins the numbered APP2 segments that hold an ICC profile (ICC.1, annex B.4).
func jpegProfile(data []byte) ColorProfile {
	pieces := map[byte][]byte{}
	for piece := range jfif.Segments(data, jfif.APP2, "ICC_PROFILE\x00") {
		if len(piece) >= 2 { // its number, and how many there are
			pieces[piece[0]] = piece[2:]
		}
	}
	if len(pieces) == 0 {
		return ""
	}
	var icc []byte
	for _, number := range slices.Sorted(maps.Keys(pieces)) {
		icc = append(icc, pieces[number]...)
	}
	return iccProfile(icc)
}

// iccProfile gives a profile's own name and a checksum of its tags. The header is left out, since it holds a date.
func iccProfile(icc []byte) ColorProfile {
	const header, entry = 128, 12
	if len(icc) < header+4 {
		return damagedICC
	}
	name := ""
	for tag := range slices.Chunk(section(icc, header+4, entry*uint64(be.Uint32(icc[header:]))), entry) {
		if string(tag[:4]) == "desc" {
			name = iccText(section(icc, uint64(be.Uint32(tag[4:])), uint64(be.Uint32(tag[8:]))))
			break
		}
	}
	name = strings.TrimRight(name, "\x00")
	return ColorProfile(fmt.Sprintf("ICC %.64q %08x", name, crc32.ChecksumIEEE(icc[header:])))
}

// iccText reads version 2's ASCII description, or the first of version 4's translations.
func iccText(tag []byte) string {
	switch {
	case len(tag) >= 12 && string(tag[:4]) == "desc":
		return string(section(tag, 12, uint64(be.Uint32(tag[8:]))))
	case len(tag) >= 28 && string(tag[:4]) == "mluc":
		var units []uint16
		length, offset := uint64(be.Uint32(tag[20:])), uint64(be.Uint32(tag[24:]))
		for text := section(tag, offset, length); len(text) >= 2; text = text[2:] {
			units = append(units, be.Uint16(text))
		}
		return string(utf16.Decode(units))
	}
	return ""
}

// section returns length bytes from offset, or nil if data lacks some of them.
func section(data []byte, offset, length uint64) []byte {
	if !holds(data, offset, length) {
		return nil
	}
	return data[offset:][:length]
}
