package amber

import (
	"slices"
	"strings"
)

// features are those of a device that a script may ask for.
var features = []string{
	"depthBiasClamp", "depthBounds", "depthClamp", "drawIndirectFirstInstance", "fillModeNonSolid",
	"fragmentStoresAndAtomics", "fullDrawIndexUint32", "imageCubeArray", "independentBlend", "largePoints",
	"robustBufferAccess", "sampleRateShading", "samplerAnisotropy", "shaderClipDistance",
	"shaderImageGatherExtended", "shaderSampledImageArrayDynamicIndexing",
	"shaderStorageBufferArrayDynamicIndexing", "shaderStorageImageArrayDynamicIndexing",
	"shaderStorageImageExtendedFormats", "shaderStorageImageMultisample", "shaderStorageImageReadWithoutFormat",
	"shaderStorageImageWriteWithoutFormat", "shaderUniformBufferArrayDynamicIndexing", "textureCompressionASTC_LDR",
	"textureCompressionBC", "textureCompressionETC2", "vertexPipelineStoresAndAtomics", "wideLines",
	"IndexTypeUint8Features.indexTypeUint8",
	"VulkanMemoryModelFeatures.vulkanMemoryModel", "VulkanMemoryModelFeatures.vulkanMemoryModelDeviceScope",
	"ZeroInitializeWorkgroupMemoryFeatures.shaderZeroInitializeWorkgroupMemory",
}

// properties are true of arithmetic here, whatever a shader asks for.
var properties = []string{
	"FloatControlsProperties.shaderSignedZeroInfNanPreserveFloat32",
	"FloatControlsProperties.shaderDenormPreserveFloat32",
	"FloatControlsProperties.shaderRoundingModeRTEFloat32",
}

// extensions are named without their vendors. Those that only add to shaders are judged by what a shader uses.
var extensions = []string{
	"16bit_storage", "8bit_storage", "decorate_string", "descriptor_indexing", "get_physical_device_properties2",
	"hlsl_functionality1", "index_type_uint8", "maintenance1", "maintenance2", "maintenance3", "maintenance4",
	"relaxed_block_layout", "sampler_mirror_clamp_to_edge", "scalar_block_layout", "spirv_1_4",
	"storage_buffer_storage_class", "uniform_buffer_standard_layout", "user_type", "variable_pointers",
	"vulkan_memory_model", "workgroup_memory_explicit_layout", "zero_initialize_workgroup_memory",
}

func (p *parser) feature() {
	if name := p.word("a feature's name"); !slices.Contains(features, name) {
		p.lacks("the device feature " + p.last.String())
	}
}

func (p *parser) property() {
	if name := p.word("a property's name"); !slices.Contains(properties, name) {
		p.lacks("the device property " + p.last.String())
	}
}

func (p *parser) extension() {
	_, name, _ := strings.Cut(strings.TrimPrefix(p.word("an extension's name"), "VK_"), "_")
	if !slices.Contains(extensions, name) && !strings.HasPrefix(name, "shader_") {
		p.lacks("the extension " + p.last.String())
	}
	p.spirv14 = p.spirv14 || name == "spirv_1_4"
}

// engineData reads how long Amber waits for a device. A run here has its own limit.
func (p *parser) engineData() {
	p.require("ENGINE_DATA")
	p.require("fence_timeout_ms")
	p.number("fence_timeout_ms")
}
