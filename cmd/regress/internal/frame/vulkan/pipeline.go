package vulkan

import (
	"math/bits"

	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/spirv"
)

type bindPoint uint8

const (
	graphics bindPoint = iota
	compute
	otherPoint
)

func pointOf(v call.Value) bindPoint {
	switch v.Text {
	case "VK_PIPELINE_BIND_POINT_GRAPHICS":
		return graphics
	case "VK_PIPELINE_BIND_POINT_COMPUTE":
		return compute
	}
	return otherPoint
}

// A stage is the number of its bit in VkShaderStageFlagBits. Up to compute, that is also its SPIR-V execution model.
type stage int

const (
	fragmentStage stage = 4
	computeStage  stage = 5
	taskStage     stage = 6
	meshStage     stage = 7
	stages              = 8
)

var stageNames = map[string]stage{
	"VK_SHADER_STAGE_VERTEX_BIT": 0, "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT": 1,
	"VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT": 2, "VK_SHADER_STAGE_GEOMETRY_BIT": 3,
	"VK_SHADER_STAGE_FRAGMENT_BIT": fragmentStage, "VK_SHADER_STAGE_COMPUTE_BIT": computeStage,
	"VK_SHADER_STAGE_TASK_BIT_EXT": taskStage, "VK_SHADER_STAGE_MESH_BIT_EXT": meshStage,
}

func stageOf(v call.Value) stage {
	if s, named := stageNames[v.Text]; named {
		return s
	}
	return stage(bits.TrailingZeros64(v.Uint()) % stages)
}

func (s stage) model() uint32 {
	const taskEXT = 5364
	if s >= taskStage {
		return taskEXT + uint32(s-taskStage)
	}
	return uint32(s)
}

func (s stage) point() bindPoint {
	if s == computeStage {
		return compute
	}
	return graphics
}

func pointsOf(flags call.Value) (points []bindPoint) {
	if flags.Uint()&(1<<computeStage) != 0 {
		points = append(points, compute)
	}
	if flags.Uint()&^(1<<computeStage) != 0 {
		points = append(points, graphics)
	}
	return points
}

// A pipeline is also a shader object, with one stage.
type pipeline struct {
	shaders [stages]*spirv.Shader
	unseen  [stages]bool // the stage has a shader, whose code is not in the capture
	layouts []*setLayout
}

var pipelineCalls = map[string]handler{
	"vkCreateShaderModule": func(t *Tracker, c *call.Call) {
		t.modules[c.Field("pShaderModule").Uint()] = spirv.Parse(c.Field("pCreateInfo", "pCode").Data)
	},
	"vkCreateGraphicsPipelines": createPipelines("pStages"),
	"vkCreateComputePipelines":  createPipelines("stage"),
	"vkCreateShaders":           (*Tracker).createShaders,
	"vkDestroyShaderModule":     func(t *Tracker, c *call.Call) { delete(t.modules, c.Field("shaderModule").Uint()) },
	"vkDestroyPipeline":         func(t *Tracker, c *call.Call) { delete(t.pipelines, c.Field("pipeline").Uint()) },
	"vkDestroyShader":           func(t *Tracker, c *call.Call) { delete(t.pipelines, c.Field("shader").Uint()) },

	"vkCmdBindPipeline": func(t *Tracker, c *call.Call) {
		point, p := pointOf(c.Field("pipelineBindPoint")), t.pipelines[c.Field("pipeline").Uint()]
		t.record(c, func(e *execution) { e.bound[point].pipeline = p })
	},
	"vkCmdBindShaders": (*Tracker).bindShaders,
	"vkCmdTraceRays":   skip("ray tracing"),
}

func (p *pipeline) setStage(info call.Value, module spirv.Module) {
	s := stageOf(info.Field("stage"))
	p.shaders[s] = module[spirv.Entry{Model: s.model(), Name: info.Field("pName").Text}]
	p.unseen[s] = p.shaders[s] == nil
}

func (p *pipeline) takeStage(s stage, from *pipeline) {
	p.shaders[s], p.unseen[s] = nil, false
	if from != nil {
		p.shaders[s], p.unseen[s] = from.shaders[s], from.unseen[s]
	}
}

func createPipelines(stagesField string) handler {
	return func(t *Tracker, c *call.Call) {
		for i, info := range c.Field("pCreateInfos").All() {
			p := &pipeline{layouts: t.layouts[info.Field("layout").Uint()]}
			for _, library := range lookUp(t.pipelines, chained(info, "pLibraries")) {
				for s := range stage(stages) {
					if library != nil && (library.shaders[s] != nil || library.unseen[s]) {
						p.takeStage(s, library)
					}
				}
			}
			for _, s := range info.Field(stagesField).All() {
				module := t.modules[s.Field("module").Uint()]
				if module == nil {
					module = spirv.Parse(chained(s, "pCode").Data)
				}
				p.setStage(s, module)
			}
			t.pipelines[c.Field("pPipelines").At(i).Uint()] = p
		}
	}
}

func (t *Tracker) createShaders(c *call.Call) {
	for i, info := range c.Field("pCreateInfos").All() {
		p := &pipeline{layouts: lookUp(t.setLayouts, info.Field("pSetLayouts"))}
		p.setStage(info, spirv.Parse(info.Field("pCode").Data))
		t.pipelines[c.Field("pShaders").At(i).Uint()] = p
	}
}

func (t *Tracker) bindShaders(c *call.Call) {
	for i, flag := range c.Field("pStages").All() {
		s, shader := stageOf(flag), t.pipelines[c.Field("pShaders").At(i).Uint()]
		t.record(c, func(e *execution) {
			p := new(pipeline)
			if before := e.bound[s.point()].pipeline; before != nil {
				*p = *before
			}
			p.takeStage(s, shader)
			if shader != nil {
				p.layouts = shader.layouts
			}
			e.bound[s.point()].pipeline = p
		})
	}
}
