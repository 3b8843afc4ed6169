package sampler

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/regress/regress/internal/testenv"
)

func pastedFiles() []txtar.File { return testenv.Must(txtar.ParseFile("testdata/pasted.txtar")).Files }

func TestOneSamplerAsPeoplePasteIt(t *testing.T) {
	for _, file := range pastedFiles() {
		plain := string(file.Data)
		fromPage := "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")
		for _, text := range []string{plain, fromPage} {
			d, err := ReadDescription(testenv.File(t, file.Name, text), ReadOptions{Assume: true})
			api, _, _ := strings.Cut(file.Name, "-")
			s := d.State
			if err != nil || d.Profile.Name != api || s.Min != Linear || s.Mag != Nearest || s.Mip != MipLinear ||
				s.AddressU != Mirror || s.AddressV != Clamp || s.MaxLOD != AtMost(3) || s.MaxAnisotropy > 1 ||
				len(d.Findings) > 0 || (len(d.Assumed) > 0) != strings.Contains(file.Name, "assumed") {
				t.Errorf("%s gives %s, %+v, %q, %q, %v", file.Name, d.Profile.Name, s, d.Findings, d.Assumed, err)
			}
		}
	}
}

func TestWhatCodeLeavesOut(t *testing.T) {
	const filled = "d.Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR;\nd.AddressU = d.AddressV = d.AddressW = 1;\n"
	const zeroed = "D3D11_SAMPLER_DESC d = {};\n" + filled
	for text, want := range map[string]string{
		zeroed:                            "max-lod-zero",
		"```cpp\n" + zeroed + "```\n":     "max-lod-zero",
		zeroed + "// d.MaxLOD = FLT_MAX;": "max-lod-zero",
		zeroed + "other.MaxLevel = 9;":    "max-lod-zero",
		zeroed + "const int top = 0; d.MaxLOD = float(top);":                                "max-lod-zero",
		zeroed + "d.MaxLOD = D3D11_FLOAT32_MAX;":                                            "",
		zeroed + "d.MaxLOD = std::numeric_limits<float>::max();":                            "",
		zeroed + "d.MaxLOD = (float)(levels - 1);":                                          "assumed",
		zeroed + "d.MaxLOD = lastLevel(0);":                                                 "assumed",
		zeroed + "d.MaxLOD = LastLevel(0);":                                                 "assumed",
		zeroed + "int top = 0; top += more; d.MaxLOD = top;":                                "assumed",
		zeroed + "int top = 0; while (w >>= 1) top++; d.MaxLOD = top;":                      "assumed",
		zeroed + "int top = 0; count(&top); d.MaxLOD = top;":                                "assumed",
		zeroed + "if (mips) { d.MaxLOD = 9; } else { d.MaxLOD = 0; }":                       "assumed",
		zeroed + "#ifdef FLAT\nd.MaxLOD = 0;\n#endif":                                       "assumed",
		"D3D11_SAMPLER_DESC d;\n" + filled:                                                  "assumed max-lod-zero",
		"D3D11_SAMPLER_DESC d; memset(&d, 0, sizeof d);\n" + filled:                         "max-lod-zero",
		"CD3D11_SAMPLER_DESC d(D3D11_DEFAULT);\n" + filled:                                  "",
		"```toml\rFilter = 21\rMaxLOD = 0\r```":                                             "max-lod-zero",
		"{\x1b[36mMaxLOD\x1b[m = 0, Filter = 21}":                                           "max-lod-zero",
		zeroed + "d.MaxLOD = 9; } void next() { D3D11_BUFFER_DESC d = {}; d.ByteWidth = 4;": "",
		filled: "",

		"D3D11_SAMPLER_DESC d = {0};": "invalid invalid invalid max-lod-zero",

		"VkSamplerCreateInfo i = {}; i.mipmapMode = 1;":                           "max-lod-zero",
		"WGPUSamplerDescriptor d = {0}; d.maxAnisotropy = 1;":                     "max-lod-zero",
		"WGPUSamplerDescriptor d = WGPU_SAMPLER_DESCRIPTOR_INIT;":                 "",
		"let d = MTLSamplerDescriptor()\nd.minFilter = .linear":                   "mips-unused",
		"glSamplerParameteri(s, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR);": "invalid",
	} {
		d, err := ReadDescription(testenv.File(t, "s.txt", text), ReadOptions{Assume: true})
		got := namesOf(d.Assumed, d.Findings, Lint(d.State, d.Profile, nil))
		if err != nil || got != want {
			t.Errorf("%s\ngives %q, %v; want %q", text, got, err, want)
		}
	}
}

func namesOf(lists ...[]Finding) string {
	var names []string
	for _, findings := range lists {
		for _, f := range findings {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestBadCodeIsNamed(t *testing.T) {
	const start = "D3D12_SAMPLER_DESC d = {};\nd.MinLOD = 0;\n"
	for text, want := range map[string]string{
		start + "d.MaxLOD = D3D12_FLOAT32_MAXX;":               `s.cpp:3: MaxLOD: want a number`,
		start + "d.MaxLODD = 1;":                               `s.cpp:3: MaxLODD: unknown key; the nearest is`,
		start + "d.Filter = D3D11_FILTER_ANISOTROPIC;":         `s.cpp:3: Filter: "D3D11_FILTER_ANISOTROPIC" is not`,
		start + "d.MaxLOD = levels;":                           `s.cpp:3: MaxLOD: "levels" is known only when`,
		start + "D3D12_SAMPLER_DESC e = {}; e.MaxLOD = 1;":     `s.cpp:3: this is a second sampler`,
		start + "device->CreateSampler(&d, h);\nd.MaxLOD = 1;": `s.cpp:4: this starts a second sampler`,
		"int main() { return 0; }":                             "nor code that fills in",
		strings.Repeat("(", 100):                               "nested more than 32 deep",
		"glSamplerParameterf(a, GL_TEXTURE_MAX_LOD, 1);\nglSamplerParameterf(b, GL_TEXTURE_MAX_LOD, 1);": "second",
	} {
		_, err := ReadDescription(testenv.File(t, "s.cpp", text), ReadOptions{})
		testenv.WantError(t, err, want)
	}
}

func FuzzReadDescription(f *testing.F) {
	for _, file := range pastedFiles() {
		f.Add(file.Data)
	}
	path := filepath.Join(f.TempDir(), "pasted.txt")
	f.Fuzz(func(t *testing.T, text []byte) {
		testenv.Must(0, os.WriteFile(path, text, 0o666))
		d, err := ReadDescription(path, ReadOptions{Assume: true})
		if err == nil && d.State.check() != nil {
			t.Errorf("%q gives a state that cannot be bound", text)
		}
	})
}
