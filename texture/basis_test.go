package texture

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

// A transcoded is a file's format and shape, and the start of the SHA-256 of the reference transcoder's texels.
type transcoded struct {
	format                string
	faces, layers, levels int
	digest                string
}

var basisSamples = map[string]transcoded{
	"etc1s_alpha_mips":      {"etc1sa_srgb", 1, 1, 6, "3bd2163d6f08f8d2"},
	"etc1s_cube_array":      {"etc1sa_srgb", 6, 2, 4, "99f509f0af1229e8"},
	"etc1s_video":           {"etc1sa_srgb", 1, 4, 7, "6fbb5f1be64ec164"},
	"etc1s_grey_array":      {"etc1s", 1, 3, 5, "47996b6fb16ec980"},
	"uastc_zstd_alpha_mips": {"uastca_srgb", 1, 1, 5, "b9b42b7c1cff5a2b"},
	"uastc_cube":            {"uastc", 6, 1, 4, "edf18f441abd22b2"},
	"uastc_every_mode":      {"uastca_srgb", 1, 1, 1, "98117a1dd400e458"},
}

func basisSample(name string) []byte {
	return testenv.Must(os.ReadFile(filepath.Join("testdata", "basis", name+".ktx2")))
}

func transcode(t *Texture) transcoded {
	plain := testenv.Must(t.Convert(t.Format.Editable()))
	digest := sha256.Sum256(slices.Concat(plain.Levels...))
	return transcoded{t.Format.String(), t.Faces, t.Layers, len(t.Levels), fmt.Sprintf("%x", digest[:8])}
}

func TestBasisEqualsTheReferenceTranscoder(t *testing.T) {
	for name, want := range basisSamples {
		got := transcode(testenv.Must(Parse(basisSample(name))))
		t.Logf("%s: %v", name, got)
		if got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestBasisOfTheCorpusEqualsTheReferenceTranscoder(t *testing.T) {
	for name, want := range map[string]transcoded{
		"color_grid_basis":                {"etc1s_srgb", 1, 1, 1, "b3a1dfae309c2be5"},
		"luminance_alpha_reference_uastc": {"uastca", 1, 1, 1, "4b713672d772c3a4"},
	} {
		got := transcode(testenv.Must(Load(testenv.Data(t, "corpus/ktx2/"+name+".ktx2"))))
		t.Logf("%s: %v", name, got)
		if got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestInvalidUASTCIsMagenta(t *testing.T) {
	const reservedMode, mode2, pattern31 = 0x45, 0x1D, 31 << 20
	for _, start := range []uint64{reservedMode, mode2 | pattern31} {
		block := le.AppendUint64(le.AppendUint64(nil, start), 0)
		for _, texel := range (Surface{Format{Layout: uastc}, 4, 4, block}).Decode(Rules{}).Pix {
			if texel != vec.V4(1, 0, 1, 1) {
				t.Fatalf("%#x gives %v", start, texel)
			}
		}
	}
}

func TestCutOffBasisIsRefused(t *testing.T) {
	for name := range basisSamples {
		data := basisSample(name)
		for length := len(ktx2Magic); length < len(data); length++ {
			_, err := Parse(data[:length])
			testenv.WantError(t, err, "truncated")
		}
	}
}

func TestLiesInBasisAreNamed(t *testing.T) {
	const name = "etc1s_alpha_mips"
	h := headerOrZero[ktx2Header](basisSample(name)[len(ktx2Magic):], le)
	const widthAt, layersAt, schemeAt = 20, 32, 44
	global := int(h.GlobalOffset)
	image := global + 20
	for _, c := range []struct {
		at    int
		value uint32
		cause string
	}{
		{widthAt, 4000, "level 0, the colour of image 0"},
		{layersAt, 2000, "cannot hold the codebooks and 12000 images"},
		{schemeAt, supercompressionZstd, "ETC1S needs BasisLZ"},
		{int(h.DescriptorOffset) + 12, 169, "colour model 169 is not supported"},
		{global, 0, "a codebook is empty"},
		{global, 1<<16 | 60000, "the endpoint codebook"},
		{global, 60000<<16 | 1, "the selector codebook"},
		{global + 4, 1<<32 - 1, "cannot hold the codebooks"},
		{global + 12, 3, "the slices' tables: it is cut off"},
		{image, 2, "builds on an earlier frame"},
		{image + 4, 1<<32 - 1, "outside its level"},
		{image + 8, 5, "the colour of image 0: it is cut off"},
		{image + 16, 0, "the alpha of image 0: it is missing"},
	} {
		data := basisSample(name)
		le.PutUint32(data[c.at:], c.value)
		_, err := Parse(data)
		testenv.WantError(t, err, c.cause)
	}
}

// A bitWriter writes BasisLZ's streams.
type bitWriter struct {
	data []byte
	bits int
}

func (w *bitWriter) put(value, count int) *bitWriter {
	for i := range count {
		if w.bits%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.bits/8] |= byte(value>>i&1) << (w.bits % 8)
		w.bits++
	}
	return w
}

// only writes a Huffman table that has one symbol, whose code is a single 0.
func (w *bitWriter) only(symbol int) *bitWriter {
	const placeOf0, placeOf1 = 4, 18 // among the code lengths
	w.put(symbol+1, 14).put(placeOf1+1, 5).put(1<<(3*placeOf0)|1<<(3*placeOf1), 3*(placeOf1+1))
	return w.put(0, symbol).put(1, 1)
}

// basisFile returns a KTX2 file of one level with the descriptor of a sample.
func basisFile(sample string, side uint32, global, level []byte) []byte {
	data := basisSample(sample)
	h := headerOrZero[ktx2Header](data[len(ktx2Magic):], le)
	descriptor := data[h.DescriptorOffset:][:h.DescriptorLength]
	h.Width, h.Height, h.Layers, h.Levels, h.KeysLength = side, side, 0, 1, 0
	h.DescriptorOffset = uint32(len(ktx2Magic) + binary.Size(h) + binary.Size(ktx2Level{}))
	h.GlobalOffset, h.GlobalLength = uint64(h.DescriptorOffset+h.DescriptorLength), uint64(len(global))
	index := join("", le, ktx2Level{Offset: h.GlobalOffset + h.GlobalLength, Length: uint64(len(level))}, "")
	return slices.Concat([]byte(join(ktx2Magic, le, h, index)), descriptor, global, level)
}

// flatETC1S returns an opaque texture of one colour, whose slice is that many zeros. It needs 9 bits for 4 blocks.
func flatETC1S(side uint32, sliceBytes int) []byte {
	const raw, allDeltas = 4, 0xff
	endpoints := new(bitWriter).only(0).only(0).only(0).only(0).put(0, 5).data
	selectors := new(bitWriter).put(raw, 3).put(0, 32).data
	tables := new(bitWriter).only(allDeltas).only(0).only(0).only(0).put(64, 13).data
	lengths := []uint32{1<<16 | 1, uint32(len(endpoints)), uint32(len(selectors)), uint32(len(tables)), 0}
	header := join("", le, append(lengths, 0, 0, uint32(sliceBytes), 0, 0), "")
	global := slices.Concat([]byte(header), endpoints, selectors, tables)
	return basisFile("etc1s_grey_array", side, global, make([]byte, sliceBytes))
}

func TestHugeBasisLiesAreRefusedCheaply(t *testing.T) {
	const base, modifier = 132, -8 // 16 in five bits, and the darkest of the first table
	texel := testenv.Must(Parse(flatETC1S(16, 5))).Surface(0, 0).Decode(Rules{}).At(15, 15)
	if texel.X != float32(base+modifier)/255 {
		t.Fatalf("the sound file gives %v", texel)
	}
	const side = 16384
	const sliceBytes = side * side / 64 * 9 / 8
	row := make([]byte, 1<<20)
	for i := range 3000 { // enough that it is no bomb
		le.PutUint32(row[4*i:], uint32(i*i)*2654435761)
	}
	for cause, file := range map[string][]byte{
		"cannot hold a real": flatETC1S(side, 1000),
		"it is cut off":      flatETC1S(side, sliceBytes-1),
		"does not expand to": basisFile("uastc_zstd_alpha_mips", side, nil, bytes.Repeat(zstandard(row), 255)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse(file)
		runtime.ReadMemStats(&after)
		testenv.WantError(t, err, cause)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 20<<20 {
			t.Errorf("%s: it allocated %d bytes", cause, allocated)
		}
	}
}

func FuzzBasis(f *testing.F) {
	for name := range basisSamples {
		f.Add(basisSample(name))
	}
	f.Add(flatETC1S(16, 5))
	f.Fuzz(func(t *testing.T, data []byte) {
		if width, height := Measure(data); width*height > 1<<16 {
			return
		}
		tex, err := Parse(data)
		if err != nil {
			return
		}
		decodeEveryLevel(t, tex)
	})
}
