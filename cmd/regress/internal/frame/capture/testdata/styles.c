// Draws once in each of Vulkan's ways to bind, each time with a cube of its own that is named for the way.
// With the argument "bug", the cubes' sampler has maxLod 0. record.sh builds and records it.
#include <dlfcn.h>
#include <string.h>
#include <vulkan/vulkan.h>
#include "frag.h"
#include "vert.h"

#define S(name) .sType = VK_STRUCTURE_TYPE_##name
#define EXTENSION(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

static VkInstance instance;
static VkDevice device;
static VkCommandBuffer commands;
static const VkFormat format = VK_FORMAT_R8G8B8A8_SRGB;
static const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;

static VkImageView texture(const char *name, uint32_t layers, uint32_t levels) {
	VkImage image;
	vkCreateImage(device, &(VkImageCreateInfo){S(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format,
		.flags = layers == 6 ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0, .extent = {8, 8, 1}, .mipLevels = levels,
		.arrayLayers = layers, .samples = 1, .usage = 0x17}, NULL, &image);
	VkDeviceMemory memory;
	vkAllocateMemory(device, &(VkMemoryAllocateInfo){S(MEMORY_ALLOCATE_INFO), .allocationSize = 1 << 15}, NULL, &memory);
	vkBindImageMemory(device, image, memory, 0);
	EXTENSION(vkSetDebugUtilsObjectNameEXT)(device, &(VkDebugUtilsObjectNameInfoEXT){
		S(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .objectType = VK_OBJECT_TYPE_IMAGE, .objectHandle = (uint64_t)image,
		.pObjectName = name});
	VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, layers};
	vkCmdPipelineBarrier(commands, 1, 0x1000, 0, 0, NULL, 0, NULL, 1, &(VkImageMemoryBarrier){S(IMAGE_MEMORY_BARRIER),
		.newLayout = general, .image = image, .subresourceRange = all});
	vkCmdClearColorImage(commands, image, general, &(VkClearColorValue){.uint32 = {~0u, 0x3f000000}}, 1, &all);
	VkImageView view;
	vkCreateImageView(device, &(VkImageViewCreateInfo){S(IMAGE_VIEW_CREATE_INFO), .image = image, .format = format,
		.viewType = layers == 6 ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = all}, NULL, &view);
	return view;
}

static VkSampler sampler(float maxLod) {
	VkSampler made;
	vkCreateSampler(device, &(VkSamplerCreateInfo){S(SAMPLER_CREATE_INFO), .magFilter = 1, .minFilter = 1,
		.mipmapMode = 1, .maxLod = maxLod}, NULL, &made);
	return made;
}

static VkPipeline pipeline(VkPipelineLayout layout) {
	VkShaderModule modules[2];
	vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){S(SHADER_MODULE_CREATE_INFO), .codeSize = sizeof vert,
		.pCode = vert}, NULL, &modules[0]);
	vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){S(SHADER_MODULE_CREATE_INFO), .codeSize = sizeof frag,
		.pCode = frag}, NULL, &modules[1]);
	VkPipeline made;
	vkCreateGraphicsPipelines(device, NULL, 1, &(VkGraphicsPipelineCreateInfo){S(GRAPHICS_PIPELINE_CREATE_INFO),
		.pNext = &(VkPipelineRenderingCreateInfo){S(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
			.pColorAttachmentFormats = &format},
		.stageCount = 2, .pStages = (VkPipelineShaderStageCreateInfo[]){
			{S(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = 0x1, .module = modules[0], .pName = "main"},
			{S(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = 0x10, .module = modules[1], .pName = "main"}},
		.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){S(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
		.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){S(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
			.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
		.pViewportState = &(VkPipelineViewportStateCreateInfo){S(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1,
			.pViewports = &(VkViewport){0, 0, 8, 8, 0, 1}, .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {8, 8}}},
		.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){S(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
			.lineWidth = 1},
		.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){S(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
			.rasterizationSamples = 1},
		.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){S(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
			.attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}},
		.layout = layout}, NULL, &made);
	vkDestroyShaderModule(device, modules[0], NULL);
	vkDestroyShaderModule(device, modules[1], NULL);
	return made;
}

static void submit(void) {
	VkQueue queue;
	vkGetDeviceQueue(device, 0, 0, &queue);
	vkEndCommandBuffer(commands);
	vkQueueSubmit2(queue, 1, &(VkSubmitInfo2){S(SUBMIT_INFO_2), .commandBufferInfoCount = 1,
		.pCommandBufferInfos = &(VkCommandBufferSubmitInfo){S(COMMAND_BUFFER_SUBMIT_INFO), .commandBuffer = commands}}, NULL);
	vkQueueWaitIdle(queue);
	vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){S(COMMAND_BUFFER_BEGIN_INFO)});
}

enum { EARLY, TEMPLATE, COPY, IMMUTABLE, SECONDARY, PUSH, PUSH_TEMPLATE, STYLES };
static const char *names[] = {"early", "template", "copy", "immutable", "secondary", "push", "push-template"};

int main(int argc, char **argv) {
	vkCreateInstance(&(VkInstanceCreateInfo){S(INSTANCE_CREATE_INFO), .enabledExtensionCount = 1,
		.pApplicationInfo = &(VkApplicationInfo){S(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3},
		.ppEnabledExtensionNames = (const char *[]){"VK_EXT_debug_utils"}}, NULL, &instance);
	VkPhysicalDevice gpu;
	vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu);
	vkCreateDevice(gpu, &(VkDeviceCreateInfo){S(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
		.pNext = &(VkPhysicalDeviceVulkan13Features){S(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .dynamicRendering = 1,
			.synchronization2 = 1},
		.pQueueCreateInfos = &(VkDeviceQueueCreateInfo){S(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
			.pQueuePriorities = &(float){1}},
		.enabledExtensionCount = 1, .ppEnabledExtensionNames = (const char *[]){"VK_KHR_push_descriptor"}}, NULL, &device);
	VkCommandPool pool;
	vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){S(COMMAND_POOL_CREATE_INFO), .flags = 2}, NULL, &pool);
	VkCommandBufferAllocateInfo buffer = {S(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1};
	vkAllocateCommandBuffers(device, &buffer, &commands);
	VkCommandBuffer secondary;
	buffer.level = VK_COMMAND_BUFFER_LEVEL_SECONDARY;
	vkAllocateCommandBuffers(device, &buffer, &secondary);
	VkDescriptorPool sets;
	vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){S(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 16,
		.poolSizeCount = 2, .pPoolSizes = (VkDescriptorPoolSize[]){{0, 64}, {2, 64}}}, NULL, &sets);

	vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){S(COMMAND_BUFFER_BEGIN_INFO)});
	VkImageView target = texture("target", 1, 1), albedo = texture("bricks", 1, 1), cubes[STYLES];
	VkImageView unused = texture("unused", 1, 4);
	for (int style = 0; style < STYLES; style++)
		cubes[style] = texture(names[style], 6, 4);
	submit();

	void **renderdoc = NULL;
	int (*getAPI)(int, void ***) = dlsym(dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD), "RENDERDOC_GetAPI");
	if (getAPI)
		getAPI(10102, &renderdoc);
	const int startFrameCapture = 19, endFrameCapture = 21;
	const VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;

	for (int style = 0; style < STYLES; style++) {
		VkSampler samplers[] = {sampler(0), sampler(argc > 1 && !strcmp(argv[1], "bug") ? 0 : VK_LOD_CLAMP_NONE)};
		VkDescriptorSetLayout setLayout;
		vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){S(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
			.flags = style >= PUSH, .bindingCount = 4, .pBindings = (VkDescriptorSetLayoutBinding[]){
				{3, 2, 1, 0x10}, {0, 0, 2, 0x10, style == IMMUTABLE ? samplers : NULL}, {1, 2, 1, 0x10}, {2, 2, 1, 0x10}}},
			NULL, &setLayout);
		VkPipelineLayout layout;
		vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){S(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
			.pSetLayouts = &setLayout}, NULL, &layout);
		VkDescriptorSet set[2] = {0};
		if (style < PUSH)
			vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){S(DESCRIPTOR_SET_ALLOCATE_INFO),
				.descriptorPool = sets, .descriptorSetCount = 2,
				.pSetLayouts = (VkDescriptorSetLayout[]){setLayout, setLayout}}, set);

		VkDescriptorImageInfo infos[] = {{samplers[0]}, {samplers[1]},
			{NULL, albedo, general}, {NULL, cubes[style], general}, {NULL, unused, general}};
		// The first write runs on through three bindings.
		VkWriteDescriptorSet writes[] = {
			{S(WRITE_DESCRIPTOR_SET), NULL, set[style == COPY], 1, 0, 3, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, infos + 2},
			{S(WRITE_DESCRIPTOR_SET), NULL, set[style == COPY], 0, 0, 2, VK_DESCRIPTOR_TYPE_SAMPLER, infos}};
		VkDescriptorUpdateTemplate template;
		const size_t size = sizeof *infos;
		vkCreateDescriptorUpdateTemplate(device, &(VkDescriptorUpdateTemplateCreateInfo){
			S(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO), .descriptorUpdateEntryCount = 3,
			.pDescriptorUpdateEntries = (VkDescriptorUpdateTemplateEntry[]){
				{2, 0, 1, 2, 3 * size, size}, {0, 0, 2, 0, 0, size}, {1, 0, 1, 2, 2 * size, size}},
			.templateType = style >= PUSH, .descriptorSetLayout = setLayout, .pipelineLayout = layout}, NULL, &template);
		if (style == TEMPLATE)
			vkUpdateDescriptorSetWithTemplate(device, set[0], template, infos);
		else if (style < PUSH)
			vkUpdateDescriptorSets(device, style == IMMUTABLE ? 1 : 2, writes, 0, NULL);
		if (style == COPY)
			vkUpdateDescriptorSets(device, 0, NULL, 2, (VkCopyDescriptorSet[]){
				{S(COPY_DESCRIPTOR_SET), NULL, set[1], 0, 0, set[0], 0, 0, 2},
				{S(COPY_DESCRIPTOR_SET), NULL, set[1], 1, 0, set[0], 1, 0, 2}});
		if (style == EARLY && renderdoc)
			((void (*)(void *, void *))renderdoc[startFrameCapture])(NULL, NULL);

		vkCmdBeginRendering(commands, &(VkRenderingInfo){S(RENDERING_INFO), .flags = style == SECONDARY,
			.renderArea.extent = {8, 8}, .layerCount = 1, .colorAttachmentCount = 1,
			.pColorAttachments = &(VkRenderingAttachmentInfo){S(RENDERING_ATTACHMENT_INFO), NULL, target, general}});
		VkCommandBuffer into = style == SECONDARY ? secondary : commands;
		if (style == SECONDARY)
			vkBeginCommandBuffer(into, &(VkCommandBufferBeginInfo){S(COMMAND_BUFFER_BEGIN_INFO), .flags = 2,
				.pInheritanceInfo = &(VkCommandBufferInheritanceInfo){S(COMMAND_BUFFER_INHERITANCE_INFO),
					&(VkCommandBufferInheritanceRenderingInfo){S(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO),
						.colorAttachmentCount = 1, .pColorAttachmentFormats = &format, .rasterizationSamples = 1}}});
		vkCmdBindPipeline(into, graphics, pipeline(layout));
		if (style == PUSH)
			EXTENSION(vkCmdPushDescriptorSetKHR)(into, graphics, layout, 0, 2, writes);
		else if (style == PUSH_TEMPLATE)
			EXTENSION(vkCmdPushDescriptorSetWithTemplateKHR)(into, template, layout, 0, infos);
		else
			vkCmdBindDescriptorSets(into, graphics, layout, 0, 1, set, 0, NULL);
		vkCmdDraw(into, 3, 1, 0, 0);
		if (style == SECONDARY) {
			vkEndCommandBuffer(secondary);
			vkCmdExecuteCommands(commands, 1, &secondary);
		}
		vkCmdEndRendering(commands);
		submit();
	}
	if (renderdoc)
		((void (*)(void *, void *))renderdoc[endFrameCapture])(NULL, NULL);
	vkDestroyDevice(device, NULL);
	vkDestroyInstance(instance, NULL);
}
