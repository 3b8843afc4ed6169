// Package radiance reads and writes Radiance pictures (.hdr), as RGBE bytes.
//
// EXPOSURE and COLORCORR lines are ignored, as Blender and web engines ignore them.
package radiance

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// Magic starts every file, before the name of the program that wrote it.
const Magic = "#?"

// A File is a picture whose header has been read.
type File struct {
	Width, Height int

	major, minor axis // which the scanlines step along, and which they run along
	body         []byte
}

type axis struct {
	name   string // such as "-Y"
	length int
}

// Parse reads the header.
func Parse(data []byte) (*File, error) {
	for inHeader := true; ; {
		line, rest, found := bytes.Cut(data, []byte("\n"))
		if !found {
			return nil, errors.New("truncated in the header")
		}
		text := strings.TrimSpace(string(line[:min(len(line), 256)]))
		if !inHeader {
			return parseResolution(text, rest)
		}
		if format, ok := strings.CutPrefix(text, "FORMAT="); ok && strings.TrimSpace(format) != "32-bit_rle_rgbe" {
			return nil, fmt.Errorf("format %q is not supported; convert it with ra_xyze -r", format)
		}
		data, inHeader = rest, text != ""
	}
}

func parseResolution(line string, body []byte) (*File, error) {
	f := &File{body: body}
	_, err := fmt.Sscan(line, &f.major.name, &f.major.length, &f.minor.name, &f.minor.length)
	switch strings.NewReplacer("+", "±", "-", "±").Replace(f.major.name + f.minor.name) {
	case "±Y±X":
		f.Width, f.Height = f.minor.length, f.major.length
	case "±X±Y":
		f.Width, f.Height = f.major.length, f.minor.length
	default:
		err = errors.ErrUnsupported
	}
	if err != nil {
		return nil, fmt.Errorf("%q is not a resolution such as -Y 256 +X 512", line)
	}
	return f, nil
}

// Decode returns four bytes a pixel, top row first. The caller has checked the size.
func (f *File) Decode() ([]byte, error) {
	// A dry run first, so that a file that lies about its size allocates nothing.
	if err := f.scanlines(func(int, []byte) {}); err != nil {
		return nil, err
	}
	pixels := make([]byte, 4*f.Width*f.Height)
	majorStart, majorStep := f.walk(f.major)
	minorStart, minorStep := f.walk(f.minor)
	return pixels, f.scanlines(func(index int, line []byte) {
		at := majorStart + index*majorStep + minorStart
		for i := range f.minor.length {
			copy(pixels[4*(at+i*minorStep):][:4], line[4*i:])
		}
	})
}

// walk returns the first pixel and the step along an axis. Radiance's Y points up.
func (f *File) walk(a axis) (start, step int) {
	switch a.name {
	case "+X":
		return 0, 1
	case "-X":
		return f.Width - 1, -1
	case "-Y":
		return 0, f.Width
	}
	return (f.Height - 1) * f.Width, -f.Width
}

var (
	errTruncated = errors.New("truncated")
	errOverrun   = errors.New("a run overflows the row")
)

func (f *File) scanlines(emit func(index int, line []byte)) (err error) {
	line, data := make([]byte, 4*f.minor.length), f.body
	for index := range f.major.length {
		if encodable(f.minor.length) && len(data) >= 4 && data[0] == 2 && data[1] == 2 && data[2] < 128 {
			data, err = readPlanar(line, data)
		} else {
			data, err = readFlat(line, data)
		}
		if err != nil {
			return fmt.Errorf("%w in row %d of %d", err, index+1, f.major.length)
		}
		emit(index, line)
	}
	return nil
}

func encodable(length int) bool { return length >= 8 && length < 1<<15 }

// readPlanar reads a row whose four components are run-length encoded apart.
func readPlanar(line, data []byte) (rest []byte, err error) {
	if length := int(data[2])<<8 | int(data[3]); 4*length != len(line) {
		return nil, fmt.Errorf("a length of %d, not %d,", length, len(line)/4)
	}
	data = data[4:]
	for component := range 4 {
		for at := component; at < len(line); {
			if len(data) < 2 {
				return nil, errTruncated
			}
			count, step, size := int(data[0]), 1, int(data[0])
			if count > 128 {
				count, step, size = count-128, 0, 1
			}
			if 1+size > len(data) {
				return nil, errTruncated
			}
			if at+4*(count-1) >= len(line) {
				return nil, errOverrun
			}
			for i := range count {
				line[at+4*i] = data[1+i*step]
			}
			at, data = at+4*count, data[1+size:]
		}
	}
	return data, nil
}

// readFlat reads whole pixels, where (1, 1, 1, n) repeats the one before.
func readFlat(line, data []byte) (rest []byte, err error) {
	for at, shift := 0, 0; at < len(line); data = data[4:] {
		if len(data) < 4 {
			return nil, errTruncated
		}
		if at == 0 || data[0] != 1 || data[1] != 1 || data[2] != 1 {
			at, shift = at+copy(line[at:], data[:4]), 0
			continue
		}
		end := at + 4*int(data[3])<<shift
		if shift > 16 || end > len(line) {
			return nil, errOverrun
		}
		for from := at - 4; at < end; {
			at += copy(line[at:end], line[from:at])
		}
		shift += 8
	}
	return data, nil
}

// Encode returns a run-length encoded file.
func Encode(width, height int, pixels []byte) []byte {
	out := fmt.Appendf(nil, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", height, width)
	if !encodable(width) {
		return append(out, pixels...)
	}
	plane := make([]byte, width)
	for y := range height {
		out = append(out, 2, 2, byte(width>>8), byte(width))
		for component := range 4 {
			for x := range plane {
				plane[x] = pixels[4*(y*width+x)+component]
			}
			out = appendRuns(out, plane)
		}
	}
	return out
}

func appendRuns(out, plane []byte) []byte {
	const worthwhile = 4
	repeats := func(at int) (n int) {
		for at+n < len(plane) && n < 127 && plane[at+n] == plane[at] {
			n++
		}
		return n
	}
	for len(plane) > 0 {
		n := repeats(0)
		if n >= worthwhile {
			out = append(out, byte(128+n), plane[0])
		} else {
			for n < min(len(plane), 128) && repeats(n) < worthwhile {
				n++
			}
			out = append(append(out, byte(n)), plane[:n]...)
		}
		plane = plane[n:]
	}
	return out
}
