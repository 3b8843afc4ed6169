package frame

import "testing"

func TestFormatsOfEachAPI(t *testing.T) {
	for _, want := range []Format{
		{"GL_SRGB8_ALPHA8", Bytes, 4, true}, {"SRGB8_ALPHA8_EXT", Bytes, 4, true}, {"GL_RG16F", Float, 2, false},
		{"GL_R32UI", Integer, 1, false}, {"GL_DEPTH24_STENCIL8", Depth, 1, false}, {"GL_RGB10_A2", Precise, 4, false},
		{"GL_COMPRESSED_RG_RGTC2", Bytes, 2, false}, {"VK_FORMAT_BC7_SRGB_BLOCK", Bytes, 4, true},
		{"VK_FORMAT_D32_SFLOAT_S8_UINT", Depth, 1, false}, {"VK_FORMAT_R16G16_UNORM", Precise, 2, false},
		{"DXGI_FORMAT_BC6H_UF16", Float, 4, false}, {"DXGI_FORMAT_R8G8B8A8_TYPELESS", Unknown, 4, false},
		{"DXGI_FORMAT_R24_UNORM_X8_TYPELESS", Depth, 1, false},
	} {
		if got := FormatNamed(want.Name); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
