// Package jfif finds what a JPEG file holds besides its first picture: metadata, and further pictures.
package jfif

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// Magic starts each picture.
const Magic = "\xff\xd8\xff"

// The markers of the segments that hold metadata.
const (
	APP1 = 0xe1
	APP2 = 0xe2
)

// Segments yields what follows a prefix in each of a picture's segments that have that marker and prefix.
func Segments(picture []byte, marker byte, prefix string) iter.Seq[[]byte] {
	const startOfScan, fill = 0xda, 0xff
	return func(yield func([]byte) bool) {
		for data := picture[2:]; len(data) >= 4 && data[0] == 0xff && data[1] != startOfScan; {
			if data[1] == fill {
				data = data[1:]
				continue
			}
			end := min(len(data), 2+max(2, int(binary.BigEndian.Uint16(data[2:]))))
			body, hasPrefix := bytes.CutPrefix(data[4:end], []byte(prefix))
			if hasPrefix && data[1] == marker && !yield(body) {
				return
			}
			data = data[end:]
		}
	}
}

// Segment returns the first of Segments, or nil if there is none.
func Segment(picture []byte, marker byte, prefix string) []byte {
	for body := range Segments(picture, marker, prefix) {
		return body
	}
	return nil
}

// Following returns the starts of the pictures after a file's first, up to a limit of 8. Each runs to the file's end.
func Following(data []byte) (pictures [][]byte) {
	const most = 8
	for len(pictures) < most {
		data = afterPicture(data)
		start := bytes.Index(data, []byte(Magic))
		if start < 0 {
			break
		}
		data = data[start:]
		pictures = append(pictures, data)
	}
	return pictures
}

// afterPicture returns what follows the end marker. It steps over segments, since a thumbnail in one has markers too.
func afterPicture(data []byte) []byte {
	const stuffed, firstRestart, startOfImage, endOfImage, fill = 0x00, 0xd0, 0xd8, 0xd9, 0xff
	for {
		_, data, _ = bytes.Cut(data, []byte{0xff})
		if len(data) > 0 && data[0] == endOfImage {
			return data[1:]
		}
		if len(data) < 3 {
			return nil
		}
		marker := data[0]
		if marker != stuffed && marker != fill && (marker < firstRestart || marker > startOfImage) { // it has a length
			data = data[min(1+int(binary.BigEndian.Uint16(data[1:])), len(data)):]
		}
	}
}
