package png

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/draw"
	standard "image/png"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

// A part is a chunk's type and then its data.
type part = string

func assemble(parts ...part) []byte {
	file := []byte(Magic)
	for _, p := range parts {
		file = AppendChunk(file, p[:4], []byte(p[4:]))
	}
	return file
}

func header(width, height, step int) part {
	return "IHDR" + string(be.AppendUint32(be.AppendUint32(nil, uint32(width)), uint32(height))) + formats[step]
}

func deflated(rows []byte) string {
	var out bytes.Buffer
	w := testenv.Must(zlib.NewWriterLevel(&out, zlib.HuffmanOnly))
	testenv.Must(w.Write(rows))
	testenv.Must(0, w.Close())
	return out.String()
}

// noise returns bytes below limit. A low limit makes ties for Paeth's predictor.
func noise(random *rand.Rand, length, limit int) []byte {
	data := make([]byte, length)
	for i := range data {
		data[i] = byte(random.IntN(limit))
	}
	return data
}

func filteredRows(random *rand.Rand, length, limit int, filters ...filter) (rows []byte) {
	for _, f := range filters {
		rows = append(append(rows, byte(f)), noise(random, length, limit)...)
	}
	return rows
}

// agree checks that whatever Decode accepts, image/png reads alike.
func agree(t *testing.T, file []byte) (accepted bool) {
	t.Helper()
	config, err := standard.DecodeConfig(bytes.NewReader(file))
	if err != nil || config.Width > 2000 || config.Height > 2000 {
		return false
	}
	got := Decode(file)
	if got == nil {
		return false
	}
	img, err := standard.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatalf("a file was accepted that image/png refuses: %v", err)
	}
	want, ok := img.(*image.NRGBA)
	if !ok {
		want = image.NewNRGBA(img.Bounds())
		draw.Draw(want, want.Rect, img, image.Point{}, draw.Src)
	}
	if got.Rect != want.Rect || !bytes.Equal(got.Pix, want.Pix) {
		t.Fatalf("a picture of %v differs from image/png's", want.Rect)
	}
	return true
}

func TestEveryFilterAndWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for step := range formats {
		for width := 1; width <= 70; width++ {
			for first := range paeth + 1 {
				values := 256
				if width%2 == 1 {
					values = 4 // so few make ties for the predictor
				}
				rows := filteredRows(random, step*width, values, first, paeth, none, paeth, average, sub, up, paeth)
				data := deflated(rows)
				file := assemble(header(width, 8, step),
					"tEXta\x00b", "IDAT"+data[:5], "IDAT", "IDAT"+data[5:], "tEXtc\x00d", "IEND")
				check := func() {
					if !agree(t, file) {
						t.Fatalf("declined %d pixels of %d bytes", width, step)
					}
				}
				check()
				testenv.Portable(check)
			}
		}
	}
}

func TestPaethIsTheSpecifications(t *testing.T) {
	distance := func(x int) int { return max(x, -x) }
	for i := range 1 << 24 {
		a, b, c := i&255, i>>8&255, i>>16
		want, p := c, a+b-c
		if distance(p-a) <= min(distance(p-b), distance(p-c)) {
			want = a
		} else if distance(p-b) <= distance(p-c) {
			want = b
		}
		if got := nearest(a, b, c); got != want {
			t.Fatalf("nearest(%d, %d, %d) = %d, want %d", a, b, c, got, want)
		}
	}
}

func TestOddAndDamagedFilesAreDeclined(t *testing.T) {
	rows := filteredRows(rand.New(rand.NewPCG(3, 4)), 3*5, 256, sub, paeth)
	head, data := header(5, 2, 3), deflated(rows)
	sound := assemble(head, "IDAT"+data, "IEND")
	for name, file := range map[string][]byte{
		"a transparent colour": assemble(head, "tRNS\x00\x01\x00\x02\x00\x03", "IDAT"+data, "IEND"),
		"interlacing":          assemble(head[:16]+"\x01", "IDAT"+data, "IEND"),
		"two headers":          assemble(head, head, "IDAT"+data, "IEND"),
		"no data":              assemble(head, "IEND"),
		"scattered data":       assemble(head, "IDAT"+data[:5], "tEXta\x00b", "IDAT"+data[5:], "IEND"),
		"a wrong sum":          assemble(head, "IDAT"+data[:len(data)-4]+"0000", "IEND"),
		"bytes after the sum":  assemble(head, "IDAT"+data+"0", "IEND"),
		"too few rows":         assemble(header(5, 3, 3), "IDAT"+data, "IEND"),
		"too many rows":        assemble(header(5, 1, 3), "IDAT"+data, "IEND"),
		"an unknown filter":    assemble(head, "IDAT"+deflated(append([]byte{5}, rows[1:]...)), "IEND"),
		"a long end":           assemble(head, "IDAT"+data, "IEND0"),
	} {
		if Decode(file) != nil {
			t.Errorf("a file with %s was accepted", name)
		}
	}
	for i := len(Magic); i < len(sound); i++ {
		flipped := slices.Clone(sound)
		flipped[i] ^= 1
		if Decode(flipped) != nil || Decode(sound[:i]) != nil {
			t.Errorf("a file was accepted with byte %d changed, or cut there", i)
		}
	}
}

func TestEncodingIsReadBackAndIgnoresThreads(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, size := range []image.Point{{1, 1}, {1, 9}, {7, 3}, {700, 400}} {
		for _, opaque := range []bool{false, true} {
			whole := image.NewNRGBA(image.Rectangle{Max: size}.Inset(-1))
			whole.Pix = noise(random, len(whole.Pix), 255)
			if opaque {
				for i := 3; i < len(whole.Pix); i += 4 {
					whole.Pix[i] = 255
				}
			}
			img := whole.SubImage(image.Rectangle{Max: size}).(*image.NRGBA)
			encode := func(threads int) []byte {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
				return Encode(img)
			}
			file := encode(1)
			if !agree(t, file) || !bytes.Equal(file, encode(3)) {
				t.Fatalf("%v: the file is declined, or depends on the threads", size)
			}
			for y, back := 0, Decode(file); y < size.Y; y++ {
				if !bytes.Equal(back.Pix[y*back.Stride:][:4*size.X], img.Pix[y*img.Stride:][:4*size.X]) {
					t.Fatalf("%v: row %d came back changed", size, y)
				}
			}
		}
	}
}

// FuzzDecode builds its files, since a changed byte of a finished one would only fail a checksum.
func FuzzDecode(f *testing.F) {
	rows := filteredRows(rand.New(rand.NewPCG(7, 8)), 12, 256, paeth, average)
	f.Add(header(3, 2, 4)[4:], "tEXt", rows, []byte{})
	f.Add(header(4, 2, 3)[4:], "IDAT", []byte{}, []byte(deflated(rows)))
	f.Fuzz(func(t *testing.T, head, extra string, rows, compressed []byte) {
		if len(rows) > 0 {
			compressed = append([]byte(deflated(rows)), compressed...)
		}
		if len(extra) >= 4 {
			agree(t, assemble("IHDR"+head, extra, "IDAT"+string(compressed), "IEND"))
			agree(t, assemble("IHDR"+head, "IDAT"+string(compressed), extra, "IEND"))
		}
	})
}

func BenchmarkCodec(b *testing.B) {
	file := testenv.Must(os.ReadFile("../../../testdata/references/blender.png"))
	img := Decode(file)
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			Decode(file)
		}
	})
	b.Run("encode", func(b *testing.B) {
		for b.Loop() {
			Encode(img)
		}
	})
}
