package vulkan

import (
	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

// maxSets is above any device's maxBoundDescriptorSets.
const maxSets = 32

// A commandBuffer's commands run when it is submitted, since its sets may be written until then.
type commandBuffer struct{ commands []func(*execution) }

// An execution is the state of a command buffer that is running.
type execution struct {
	bound       [otherPoint + 1]bound
	subpasses   []subpass // that are still to come
	attachments []*frame.View
	targets     []frame.Target
	labels      []string
	secondary   bool
}

type bound struct {
	pipeline *pipeline
	sets     [maxSets]*set
	pushed   *set
}

func (t *Tracker) record(c *call.Call, command func(*execution)) {
	if b := t.buffers[c.Field("commandBuffer").Uint()]; b != nil {
		b.commands = append(b.commands, command)
	}
}

func (b *commandBuffer) run(e *execution) {
	if b == nil {
		return
	}
	for _, command := range b.commands {
		command(e)
	}
}

// Alias gives a command buffer's present recording a second handle.
func (t *Tracker) Alias(handle, original uint64) { t.buffers[handle] = t.buffers[original] }

var commandCalls = map[string]handler{
	"vkAllocateCommandBuffers": func(t *Tracker, c *call.Call) {
		for _, handle := range c.Field("pCommandBuffers").All() {
			t.allocate(c.Field("pAllocateInfo", "commandPool").Uint(), handle.Uint())
		}
	},
	"vkFreeCommandBuffers": free("commandPool", "pCommandBuffers"),
	"vkDestroyCommandPool": freeAll("commandPool"),
	"vkBeginCommandBuffer": func(t *Tracker, c *call.Call) {
		t.buffers[c.Field("commandBuffer").Uint()] = new(commandBuffer)
	},
	"vkCmdExecuteCommands": (*Tracker).executeCommands,
	"vkQueueSubmit": func(t *Tracker, c *call.Call) {
		for _, submit := range c.Field("pSubmits").All() {
			for _, b := range lookUp(t.buffers, submit.Field("pCommandBuffers")) {
				b.run(new(execution))
			}
		}
	},
	"vkQueueSubmit2": func(t *Tracker, c *call.Call) {
		for _, submit := range c.Field("pSubmits").All() {
			for _, info := range submit.Field("pCommandBufferInfos").All() {
				t.buffers[info.Field("commandBuffer").Uint()].run(new(execution))
			}
		}
	},

	"vkCmdBeginDebugUtilsLabel": beginLabel("pLabelInfo", "pLabelName"),
	"vkCmdDebugMarkerBegin":     beginLabel("pMarkerInfo", "pMarkerName"),
	"vkCmdEndDebugUtilsLabel":   endLabel,
	"vkCmdDebugMarkerEnd":       endLabel,
}

func (t *Tracker) executeCommands(c *call.Call) {
	buffers := lookUp(t.buffers, c.Field("pCommandBuffers"))
	t.record(c, func(e *execution) {
		if e.secondary {
			t.recorder.Skip("command buffers that secondary ones execute")
			return
		}
		for _, b := range buffers {
			b.run(&execution{targets: e.targets, labels: []string{at(e.labels, len(e.labels)-1)}, secondary: true})
		}
	})
}

func beginLabel(path ...string) handler {
	return func(t *Tracker, c *call.Call) {
		label := c.Field(path...).Text
		t.record(c, func(e *execution) { e.labels = append(e.labels, label) })
	}
}

func endLabel(t *Tracker, c *call.Call) {
	t.record(c, func(e *execution) { e.labels = e.labels[:max(len(e.labels)-1, 0)] })
}
