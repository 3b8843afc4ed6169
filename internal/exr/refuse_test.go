package exr

import (
	"bytes"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zlib"

	"github.com/regress/regress/internal/testenv"
)

func halves(names string) (channels []channel) {
	for name := range strings.FieldsSeq(names) {
		channels = append(channels, channel{name: name, sample: halfSample})
	}
	return channels
}

// assemble makes a file of chunks of 16 scanlines.
func assemble(header []byte, chunks ...[]byte) []byte {
	var table, body []byte
	for i, packed := range chunks {
		table = le.AppendUint64(table, uint64(len(header)+8*len(chunks)+len(body)))
		body = append(append(body, int32s(16*i, len(packed))...), packed...)
	}
	return slices.Concat(header, table, body)
}

// patch returns a copy with other bytes after the first occurrence of a text, and a gap.
func patch(data []byte, after string, gap int, with ...byte) []byte {
	data = slices.Clone(data)
	copy(data[bytes.Index(data, []byte(after))+len(after)+gap:], with)
	return data
}

func deflatedZeros(n int) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	testenv.Must(w.Write(make([]byte, n)))
	testenv.Must(0, w.Close())
	return out.Bytes()
}

func TestRefusals(t *testing.T) {
	const compression, window = "compression\x00compression\x00", "dataWindow\x00box2i\x00"
	good := Encode(64, 32, "r", false, scene(64, 32, "r", false))
	small, table := encodeHeader(64, 32, halves("R")), "screenWindowWidth\x00float\x00"
	huge, hugeChunk := encodeHeader(16384, 16384, halves("B G R")), deflatedZeros(16384*16*6)
	repeat := func(packed []byte, n int) [][]byte { return slices.Repeat([][]byte{packed}, n) }
	overlapping := assemble(small, make([]byte, 100), make([]byte, 100))
	overlapping = patch(overlapping, table, 9+16, int32s(0, 101)...)

	for _, test := range []struct {
		data []byte
		want string
	}{
		{[]byte("#?RADIANCE"), "not an OpenEXR file"},
		{patch(good, Magic, 0, 3), "version 0x3 is not supported"},
		{patch(good, Magic, 1, deepFlag>>8), "deep data is not supported; convert it with: oiiotool IN.exr --flatten"},
		{patch(good, Magic, 1, tiledFlag>>8), "the tiles attribute"},
		{patch(good, compression, 4, 6),
			"B44 compression is not supported; convert it with: oiiotool IN.exr --compression zip -o OUT.exr"},
		{patch(good, compression, 4, 10), "HTJ2K256 compression"},
		{patch(good, compression, 4, 99), "type 99 compression"},
		{patch(good, window, 4, int32s(-1<<31, 0, 1<<31-1)...), "4294967296 x 32 is out of range"},
		{patch(good, window, 12, int32s(64)...), "too little data for the stated size in the ZIP chunk at 0, 0"},
		{patch(good, window, 12, int32s(62)...), "too much data"},
		{patch(good, window, 16, int32s(32767)...), "truncated in the offset table"},
		{patch(good, window, 8, int32s(1)...), "wrong coordinates in chunk 1 of 2"},
		{patch(good, "chlist\x00", 14, 2), `subsampling (of channel "R")`},
		{patch(good, table, 9+8, make([]byte, 8)...), "unfinished by its writer in chunk 2 of 2"},
		{overlapping, "chunks overlap"},
		{encodeHeader(1, 1, halves("BY RY Y")), "luminance/chroma is not supported"},
		{encodeHeader(1, 1, halves("U V")), `--ch "R=U"`},
		{encodeHeader(1, 1, halves(strings.Repeat("R ", 1025))), "more than 1024 channels"},
		{assemble(encodeHeader(16384, 16384, halves(strings.Repeat("R ", 33))), repeat(nil, 1024)...),
			"limit of 16 GiB"},
		{assemble(encodeHeader(32768, 16, halves(strings.Repeat("R ", 129))), make([]byte, 1<<18)),
			"129 MiB, over the limit of 128"},
		{assemble(small, repeat(deflatedZeros(1<<20), 2)...), "too much data"},
		{assemble(huge, repeat(deflatedZeros(100), 1024)...), "cannot expand to 1572864 in chunk 1 of 1024"},
		{assemble(huge, append(repeat(hugeChunk, 1023), hugeChunk[1:])...),
			"corrupt data in the ZIP chunk at 0, 16368"},
		{assemble(huge, slices.Concat(repeat(hugeChunk, 9), repeat(hugeChunk[1:], 1014), repeat(hugeChunk, 1))...),
			"chunk at 0, 144"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode(test.data)
		runtime.ReadMemStats(&after)
		testenv.WantError(t, err, test.want)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > maxScratch+32<<20 {
			t.Errorf("%s: allocated %d MiB", test.want, allocated>>20)
		}
	}
}

func TestAFlatPictureIsNoBomb(t *testing.T) {
	t.Chdir(t.TempDir())
	oiiotool(t, "--pattern constant:color=0 4096x512 2 --chnames Y,A -d half"+
		" --compression zip -o zip.exr --compression piz -o piz.exr --compression rle -o rle.exr"+
		" -d float --compression pxr24 -o pxr24.exr --compression dwab -o dwab.exr")
	for _, name := range []string{"zip", "piz", "rle", "pxr24", "dwab"} {
		if p := load(t, name+".exr"); bytes.Count(p.pixels, []byte{0}) != len(p.pixels) {
			t.Errorf("%s is not black", name)
		}
	}
}

// samples returns the files that testdata/make.sh writes.
func samples(t testing.TB) map[string][]byte {
	files := map[string][]byte{}
	for _, path := range testenv.Must(filepath.Glob("testdata/*.exr")) {
		files[strings.TrimSuffix(filepath.Base(path), ".exr")] = testenv.Must(os.ReadFile(path))
	}
	if len(files) < len(compressionNames) {
		t.Fatal("samples are missing")
	}
	return files
}

// This needs no oiiotool, so it also runs on the processors that have none.
func TestSamplesAgree(t *testing.T) {
	const lossy = 0xd3356cfd // only says that DWA gives the same bytes everywhere
	want := load(t, "testdata/none.exr").pixels
	for name, data := range samples(t) {
		p, err := decode(data)
		sum := crc32.ChecksumIEEE(p.pixels)
		switch {
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case strings.HasPrefix(name, "dwa"):
			if sum != lossy {
				t.Errorf("%s: the checksum is %#x, want %#x", name, sum, lossy)
			}
		case !bytes.Equal(p.pixels, want):
			t.Errorf("%s differs from the uncompressed file", name)
		}
	}
}

// OpenEXR's rules for R, G, B and A have not changed since chunks began to carry them.
func TestDWAWithoutRules(t *testing.T) {
	want := load(t, "testdata/dwaa.exr")
	packed := testenv.Must(want.chunks(0))[0].packed
	const headerSize = 11 * 8
	old := slices.Concat([]byte{1}, packed[1:headerSize], packed[headerSize+le.Uint16(packed[headerSize:]):])
	got, err := decode(assemble(want.data[:len(want.data)-len(want.offsets)], old))
	if err != nil || !bytes.Equal(got.pixels, want.pixels) {
		t.Errorf("version 1 differs from version 2; error = %v", err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for name, data := range samples(t) {
		for size := range len(data) {
			if _, err := decode(data[:size]); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Fatalf("%s cut to %d bytes: error = %v", name, size, err)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil || file.Width*file.Height > 1<<18 {
			return
		}
		pixels, err := file.Decode()
		want := file.Width * file.Height * len(file.Order) * componentType(file.Float).size()
		if err == nil && len(pixels) != want {
			t.Errorf("%d bytes, want %d", len(pixels), want)
		}
	})
}
