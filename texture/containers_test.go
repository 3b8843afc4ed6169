package texture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func join[T any](magic string, order binary.ByteOrder, header T, body string) string {
	return string(testenv.Must(binary.Append([]byte(magic), order, header))) + body
}

func legacyDDS(flags, bits uint32, masks [4]uint32, body string) string {
	return join(ddsMagic, le, ddsHeader{Width: 1, Height: 2, FormatFlags: flags, Bits: bits, Masks: masks}, body)
}

func supercompressed(scheme, side uint32, packed []byte) string {
	index := join("", le, ktx2Level{104, uint64(len(packed)), 0}, string(packed))
	header := ktx2Header{Format: 9, Width: side, Height: side, Faces: 1, Levels: 1, Supercompression: scheme}
	return join(ktx2Magic, le, header, index)
}

func deflated(data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	w.Write(data)
	w.Close()
	return out.Bytes()
}

func zstandard(data []byte) []byte { return testenv.Must(zstd.NewWriter(nil)).EncodeAll(data, nil) }

// handMade are files laid out by their specifications, each with its last texel.
func handMade() map[string]vec.Vec4 {
	const endianness, pvrVersion = 0x04030201, 0x03525650
	rgb := ktxHeader{
		Endianness: endianness, Type: 0x1401, TypeSize: 1, Format: 0x1907, Internal: 0x1907,
		Width: 1, Height: 2, Faces: 1,
	}
	short := ktxHeader{
		Endianness: endianness, Type: 0x8363, TypeSize: 2, Format: 0x1907,
		Width: 1, Height: 1, Depth: 2, Faces: 1, KeysLength: 4,
	}
	packedPVR := pvrHeader{
		Version: pvrVersion, Format: [8]byte{'r', 'g', 'b', 0, 5, 6, 5}, Type: 4, Width: 1, MetadataLength: 1,
	}
	halfPVR := pvrHeader{Version: pvrVersion, Format: [8]byte{'r', 'g', 0, 0, 16, 16}, Type: 12, Width: 1}
	const astcHeader = astcMagic + "\x04\x04\x01\x01\x00\x00\x01\x00\x00\x01\x00\x00"
	const flatBlock = "\xfc\xff\xff\xff\xff\xff\xff\xff\x00\x44\x00\x3c\x00\x00\x00\x3c"
	bgr, bgra := [4]uint32{0xff0000, 0xff00, 0xff}, [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000}
	var photo bytes.Buffer
	jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 1, 1)), nil)
	return map[string]vec.Vec4{
		join(ktxMagic, le, rgb, "\x08\x00\x00\x00abc-\x33\x66\xff-"):                  vec.V4(0.2, 0.4, 1, 1),
		join(ktxMagic, le, rgb, "\x06\x00\x00\x00abc\x33\x66\xff"):                    vec.V4(0.2, 0.4, 1, 1),
		join(ktxMagic, binary.BigEndian, short, "keys\x00\x00\x00\x08ab--\xf8\x00--"): vec.V4(1, 0, 0, 1),

		legacyDDS(0x40, 24, bgr, "abc\xff\x66\x33"):                            vec.V4(0.2, 0.4, 1, 1),
		legacyDDS(0x40, 32, bgra, "abcd\xff\x66\x33\x00"):                      vec.V4(0.2, 0.4, 1, 1),
		legacyDDS(0x41, 16, [4]uint32{0xf00, 0xf0, 0xf, 0xf000}, "ab\x6f\x03"): vec.V4(0.2, 0.4, 1, 0),
		legacyDDS(0x20001, 16, [4]uint32{0xff, 3: 0xff00}, "ab\x33\x66"):       vec.V4(0.2, 0.2, 0.2, 0.4),
		legacyDDS(0x2, 8, [4]uint32{3: 0xff}, "a\x33"):                         vec.V4(0, 0, 0, 0.2),
		legacyDDS(0x80000, 16, [4]uint32{0xff, 0xff00}, "ab\x7f\x80"):          vec.V4(1, -1, 0, 1),

		supercompressed(supercompressionZlib, 2, deflated([]byte("abc\x33"))):  vec.V4(0.2, 0, 0, 1),
		supercompressed(supercompressionZstd, 2, zstandard([]byte("abc\x33"))): vec.V4(0.2, 0, 0, 1),

		join("", le, packedPVR, "m\x00\xf8"):      vec.V4(1, 0, 0, 1),
		join("", le, halfPVR, "\x00\x3c\x00\x40"): vec.V4(1, 2, 0, 1),

		astcHeader + flatBlock: vec.V4(4, 1, 0, 1),
		photo.String():         vec.V4(0, 0, 0, 1),
	}
}

func TestHandMadeFiles(t *testing.T) {
	for file, want := range handMade() {
		tex, err := Parse([]byte(file))
		if err != nil {
			t.Errorf("%q: %v", file, err)
		} else if pix := tex.Surface(0, tex.Surfaces(0)-1).Decode(AsStored).Pix; pix[len(pix)-1] != want {
			t.Errorf("%s, %v: got %v, want %v", tex.Container, tex.Format, pix, want)
		}
		if _, err := Parse([]byte(file[:len(file)-3])); err == nil {
			t.Errorf("%q was read without its end", file)
		}
	}
}

func TestLiesAndBombsAreRefusedCheaply(t *testing.T) {
	const side = 16384
	zeros := make([]byte, 1<<20)
	dds := ddsHeader{Width: side, Height: side, FormatFlags: ddsFourCC, FourCC: [4]byte{36}}
	bomb := bytes.Repeat(zstandard(zeros), side*side>>20)
	longFaces := strings.Repeat(`,{"length": 99999999}`, 5)
	for cause, file := range map[string]string{
		"KTX: truncated":        join(ktxMagic, le, ktxHeader{Internal: 0x8058, Width: side, Height: side}, "data"),
		"DDS: truncated":        join(ddsMagic, le, dds, ""),
		"PVR: truncated":        join("", le, pvrHeader{Version: 0x03525650, Width: side, Height: side}, ""),
		"ASTC: truncated":       astcMagic + "\x04\x04\x01\x00\x40\x00\x00\x40\x00\x01\x00\x00",
		"cannot hold a real":    supercompressed(supercompressionZstd, side, bomb),
		"does not expand to":    supercompressed(supercompressionZlib, 4, deflated(zeros)),
		"layers are outside":    join(ktx2Magic, le, ktx2Header{Format: 9, Width: 1, Layers: 1 << 31}, ""),
		"levels, where a size":  join(ktx2Magic, le, ktx2Header{Format: 9, Width: 1, Levels: 1 << 31}, ""),
		"environment: 161 byte": babylonMagic + `{"width": 4096, "specular": {"mipmaps": [{}` + longFaces + "]}} \x00",
		"Basis Universal":       join(ktx2Magic, le, ktx2Header{Width: 1}, ""),
		"powers of two":         join("", le, pvrHeader{Version: 0x03525650, Width: 12, Height: 12}, ""),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse([]byte(file))
		runtime.ReadMemStats(&after)
		testenv.WantError(t, err, cause)
		if after.TotalAlloc-before.TotalAlloc > 10<<20 {
			t.Errorf("%s: it allocated %d bytes", cause, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

// counted is a texture whose bytes all differ from their neighbours.
func counted(format Format, depth, faces, layers int) *Texture {
	t := &Texture{Format: format, Width: 8, Height: 8, Depth: depth, Faces: faces, Layers: layers}
	for level := range 3 {
		t.Levels = append(t.Levels, make([]byte, t.levelBytes(level)))
		for i := range t.Levels[level] {
			t.Levels[level][i] = byte((i*7 + level) % 59)
		}
	}
	return t
}

func TestContainersKeepEveryFormatAndShape(t *testing.T) {
	for i, layout := range Layouts() {
		shape := [][3]int{{1, 1, 1}, {1, 6, 1}, {1, 6, 2}, {1, 1, 3}, {4, 1, 1}}[i%5]
		want := counted(Format{Layout: layout}, shape[0], shape[1], shape[2]).As(i%2 == 0)
		for _, name := range []string{"a.ktx2", "a.dds"} {
			got := testenv.Must(Parse(saved(t, name, want)))
			if got.Depth != want.Depth || got.Faces != want.Faces || got.Layers != want.Layers || len(got.Levels) != 3 {
				t.Fatalf("%v in %s: the shape changed", want.Format, name)
			}
			last := want.Surfaces(1) - 1
			// A container may have only the twin with alpha, so alpha is left out.
			alike := func(p, q vec.Vec4) bool { return !(p.Sub(q).XYZ().Length() > 0.007*max(1, p.XYZ().Length())) }
			a, b := want.Surface(1, last).Decode(Rules{}), got.Surface(1, last).Decode(Rules{})
			if !slices.EqualFunc(a.Pix, b.Pix, alike) {
				t.Errorf("%v in %s, as %v: %v became %v", want.Format, name, got.Format, a.Pix[:2], b.Pix[:2])
			}
		}
	}
}

func TestPackings(t *testing.T) {
	for packing, want := range map[Packing]float32{
		RGBM:        5 * 0.2 * 0.4,
		RGBMSquared: 0.64 * 0.64,
		RGBD:        float32(math.Pow(0.2, 2.2) / 0.4),
		PackedRGBE:  51 * 0x1p-34,
	} {
		format := Format{Layout: RGBA8, Packing: packing}
		got := Surface{format, 1, 1, []byte{51, 0, 0, 102}}.Decode(Rules{}).Pix[0]
		if vec.Abs(got.X/want-1) > 1e-6 || got.W != 1 {
			t.Errorf("%v: got %v, want %g", packing, got, want)
		}
		light := vec.V4(4.2, 1, 0, 1)
		back := testenv.Must(New(format, []*Image{{1, 1, []vec.Vec4{light}}})).Surface(0, 0).Decode(Rules{}).Pix[0]
		if back.Sub(light).XYZ().Length() > 0.03 {
			t.Errorf("%v: %v came back as %v", packing, light, back)
		}
	}
}

// Each texel holds its own direction, so a face that is misplaced or turned shows.
func TestCubesFromCrossesAndSixFiles(t *testing.T) {
	const size = 4
	direction := func(face Face, x, y int) vec.Vec4 {
		return face.Direction(float32(x)+0.5, float32(y)+0.5, size).Vec4(1)
	}
	format, dir := Format{Layout: RGBA32F}, t.TempDir()
	var faces []*Image
	for face := range Face(CubeFaces) {
		faces = append(faces, Paint(size, size, func(x, y int) vec.Vec4 { return direction(face, x, y) }))
		testenv.Must(0, Save(filepath.Join(dir, faceNames[1][face]+".exr"), testenv.Must(New(format, faces[face:]))))
	}
	want := testenv.Must(New(format, faces))
	if got := testenv.Must(Load(filepath.Join(dir, "{face}.exr"))); !bytes.Equal(got.Levels[0], want.Levels[0]) {
		t.Error("six files give another cube")
	}
	for _, rows := range [][]string{{" 2  ", "1405", " 3  "}, {" 2 ", "140", " 3 ", " 5 "}} {
		cross := Paint(size*len(rows[0]), size*len(rows), func(x, y int) vec.Vec4 {
			face := rows[y/size][x/size]
			if face == ' ' {
				return vec.Vec4{}
			} else if y/size == 3 { // unfolded downwards
				return direction(5, size-1-x%size, size-1-y%size)
			}
			return direction(Face(face-'0'), x%size, y%size)
		})
		got := testenv.Must(testenv.Must(New(format, []*Image{cross})).Cube())
		if !bytes.Equal(got.Levels[0], want.Levels[0]) {
			t.Errorf("%q gives another cube", rows)
		}
	}
}

func FuzzParse(f *testing.F) {
	for file := range handMade() {
		f.Add([]byte(file))
	}
	face := string(saved(f, "a.png", testenv.Must(New(Format{Layout: RGBA8}, []*Image{NewImage(1, 1)}))))
	header := `{"width":1,"specular":{"mipmaps":[` + strings.Repeat(`{"length":99},`, 5) + `{"length":99}]}}`
	f.Add([]byte(babylonMagic + header + "\x00" + face + strings.Repeat(" ", 99)))
	for _, name := range []string{"a.png", "a.hdr", "a.exr", "a.dds", "a.ktx2"} {
		f.Add(saved(f, name, counted(Format{Layout: "bc7"}, 1, 6, 1)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tex, err := Parse(data)
		if err != nil || tex.Width*tex.Height > 1<<16 {
			return
		}
		decodeEveryLevel(t, tex)
	})
}

// decodeEveryLevel decodes the last surface of each level, which is the one to run past a short buffer.
func decodeEveryLevel(t *testing.T, tex *Texture) {
	for level := range tex.Levels {
		s := tex.Surface(level, tex.Surfaces(level)-1)
		if img := s.Decode(Rules{}); len(img.Pix) != s.Width*s.Height {
			t.Errorf("level %d has %d texels", level, len(img.Pix))
		}
	}
}
