package snippet

import (
	"regexp"
	"strings"
)

// A structure is a type that describes a sampler.
type structure struct {
	name      *regexp.Regexp
	api       string
	plain     bool   // it has no constructor, so = {} gives zeros and a bare declaration gives anything
	arguments string // the fields in the order of its initializer or constructor
}

const (
	d3dOrder = "Filter AddressU AddressV AddressW MipLODBias MaxAnisotropy ComparisonFunc BorderColor MinLOD MaxLOD"
	vkOrder  = "flags magFilter minFilter mipmapMode addressModeU addressModeV addressModeW mipLodBias " +
		"anisotropyEnable maxAnisotropy compareEnable compareOp minLod maxLod borderColor unnormalizedCoordinates"
	wgpuOrder = "nextInChain label addressModeU addressModeV addressModeW magFilter minFilter mipmapFilter " +
		"lodMinClamp lodMaxClamp compare maxAnisotropy"
)

func named(pattern string) *regexp.Regexp { return regexp.MustCompile(`(^|::)` + pattern + `($|::)`) }

var structures = []structure{
	{named(`D3D11_SAMPLER_DESC`), "d3d11", true, d3dOrder},
	{named(`CD3D11_SAMPLER_DESC`), "d3d11", false, d3dOrder},
	{named(`D3D12_SAMPLER_DESC2?`), "d3d12", true, d3dOrder + " Flags"},
	{named(`D3D12_STATIC_SAMPLER_DESC1?`), "d3d12", true,
		d3dOrder + " ShaderRegister RegisterSpace ShaderVisibility Flags"},
	{named(`CD3DX12_STATIC_SAMPLER_DESC1?`), "d3d12", false,
		"ShaderRegister " + d3dOrder + " ShaderVisibility RegisterSpace Flags"},
	{named(`VkSamplerCreateInfo`), "vulkan", true, "sType pNext " + vkOrder},
	{named(`vk::SamplerCreateInfo`), "vulkan", false, vkOrder + " pNext"},
	{named(`MTL(::)?SamplerDescriptor`), "metal", false, ""},
	{named(`WGPUSamplerDescriptor`), "webgpu", true, wgpuOrder},
	{named(`(wgpu::|GPU)SamplerDescriptor`), "webgpu", false, wgpuOrder},
}

func structureOf(n node) *structure {
	if !strings.Contains(n.text, "Sampler") && !strings.Contains(n.text, "SAMPLER") {
		return nil
	}
	for i := range structures {
		if structures[i].name.MatchString(n.text) && n.isName() {
			return &structures[i]
		}
	}
	return nil
}

func isType(n node) bool { return structureOf(n) != nil }
