package renderdoc

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/vulkan"
)

// vulkanDriver gives chunks' arguments the API's names. Structures' fields have them already.
type vulkanDriver struct {
	*vulkan.Tracker
	buffers *buffers
}

func newVulkan(recorder *frame.Recorder, buffers *buffers) *vulkanDriver {
	v := &vulkanDriver{vulkan.New(recorder), buffers}
	v.Partial = true
	return v
}

var (
	arguments = map[string]string{
		"CreateInfo": "pCreateInfo", "AllocateInfo": "pAllocateInfo", "Image": "pImage", "View": "pView",
		"Sampler": "pSampler", "SwapChain": "pSwapchain", "Swapchain": "swapchain",
		"SwapchainImage": "pSwapchainImages",
		"SetLayout":      "pSetLayout", "PipelineLayout": "pPipelineLayout", "DescriptorSet": "pDescriptorSets",
		"DescriptorUpdateTemplate": "pDescriptorUpdateTemplate", "Decoded Writes": "pData",
		"ShaderModule": "pShaderModule", "Pipeline": "pPipelines", "Shader": "pShaders",
		"RenderPass": "pRenderPass", "Framebuffer": "pFramebuffer", "RenderPassBegin": "pRenderPassBegin",
		"CommandBuffer": "commandBuffer", "destImage": "dstImage", "Label": "pLabelInfo", "pMarker": "pMarkerInfo",
		"BlitInfo": "pBlitImageInfo", "ResolveInfo": "pResolveImageInfo", "CopyInfo": "pCopyImageInfo",
		"BindDescriptorSetsInfo": "pBindDescriptorSetsInfo", "PushDescriptorSetInfo": "pPushDescriptorSetInfo",
	}
	// firstArguments are the exceptions, by function: the name of its CreateInfo or CopyInfo.
	firstArguments = map[string]string{
		"vkCreateGraphicsPipelines": "pCreateInfos", "vkCreateComputePipelines": "pCreateInfos",
		"vkCreateShaders": "pCreateInfos", "vkCmdCopyBufferToImage2": "pCopyBufferToImageInfo",
	}
)

func (v *vulkanDriver) wants(chunk string) bool {
	return chunk == initialContents || vulkan.Wants(chunk)
}

func (v *vulkanDriver) do(chunk *call.Call) {
	if chunk.Name == initialContents {
		v.restore(chunk)
		return
	}
	for i := range chunk.Args {
		arg := &chunk.Args[i]
		name := cmp.Or(arguments[arg.Name], arg.Name)
		if arg.Name == "CreateInfo" || arg.Name == "CopyInfo" {
			name = cmp.Or(firstArguments[vulkan.Bare(chunk.Name)], name)
			v.loadCode(arg)
		}
		arg.Name = name
	}
	if object := chunk.Field("Object"); !object.IsNull() {
		name := chunk.Field("ObjectName").Named("pObjectName")
		fields := []call.Value{object.Named("objectHandle"), object.Named("object"), name}
		chunk.Args = []call.Value{{Kind: call.Struct, Name: "pNameInfo", Items: fields}}
	}
	v.Do(chunk)
	if baked := chunk.Field("BakedCommandBuffer"); !baked.IsNull() {
		v.Alias(baked.Uint(), chunk.Field("commandBuffer").Uint())
	}
}

func (v *vulkanDriver) loadCode(value *call.Value) {
	if value.Name == "pCode" {
		value.Data = v.buffers.read(*value, maxCode)
	}
	for i := range value.Items {
		v.loadCode(&value.Items[i])
	}
}

func (v *vulkanDriver) restore(chunk *call.Call) {
	id := chunk.Field("id").Uint()
	switch chunk.Field("type").Text {
	case "eResDescriptorSet":
		var infos []call.Value
		for _, slot := range chunk.Field("Bindings").All() {
			info := slot.Field("imageInfo") // of captures older than RenderDoc 1.23
			if info.Kind == call.Null {
				info.Items = []call.Value{slot.Field("sampler"), slot.Field("resource").Named("imageView")}
			}
			infos = append(infos, info)
		}
		v.FillSet(id, infos)
	case "eResImage":
		if image, format, layers := v.Image(id); image != nil {
			v.buffers.look(image, format, chunk.Field("Contents"))
			image.Zeros = v.zeros(image, format, layers, chunk.Field("Contents"))
		}
	}
}

var (
	channelBits = regexp.MustCompile(`[RGBAEX](\d+)`)
	packed      = regexp.MustCompile(`_PACK(\d+)$`)
	blocks      = regexp.MustCompile(`_(BC\d|ETC2|EAC|ASTC_4x4)`)
	halfBlocks  = regexp.MustCompile(`_(BC[14]|ETC2_R8G8B8(A1)?_|EAC_R11_)`)
)

// blockOf returns the side of a format's block and its size in bytes.
func blockOf(format string) (side, bytes int64) {
	switch {
	case halfBlocks.MatchString(format):
		return 4, 8
	case blocks.MatchString(format):
		return 4, 16
	}
	fields := channelBits.FindAllStringSubmatch(format, 4)
	if whole := packed.FindStringSubmatch(format); whole != nil {
		fields = [][]string{whole}
	}
	for _, field := range fields {
		bits, _ := strconv.ParseUint(field[1], 10, 8) // the pattern has only digits
		bytes += int64(bits) / 8
	}
	return 1, bytes
}

// zeros returns the levels that hold only zeros, of contents that have each layer's levels in turn.
// It says nothing unless their size is as expected.
func (v *vulkanDriver) zeros(image *frame.Image, format frame.Format, layers int, contents call.Value) frame.Levels {
	file, size := v.buffers.open(contents)
	if file == nil {
		return 0
	}
	defer file.Close()
	side, bytes := blockOf(format.Name)
	alignment := max(bytes, 4)
	var sizes []int64
	var total int64
	for level := range image.Levels {
		across := func(length int) int64 { return (int64(max(length>>level, 1)) + side - 1) / side }
		n := across(image.Width) * across(image.Height) * int64(max(image.Depth>>level, 1)) * bytes
		sizes = append(sizes, (n+alignment-1)/alignment*alignment)
		total += sizes[level]
	}
	if image.Levels < 2 || total == 0 || size%total != 0 || size/total != int64(layers) {
		return 0
	}
	all := frame.Span(0, image.Levels-1)
	zeros := all
	for layer := 0; layer < layers && zeros != 0; layer++ {
		for level, n := range sizes {
			if !nextAreZeros(file, n, true) {
				zeros &^= frame.Level(level)
			}
		}
	}
	if zeros == all {
		return 0
	}
	return zeros
}
