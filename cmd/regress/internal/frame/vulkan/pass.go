package vulkan

import (
	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

// A subpass lists the attachments that it writes.
type subpass []reference

type reference struct {
	slot       string
	attachment int
}

var passCalls = map[string]handler{
	"vkCreateRenderPass":  (*Tracker).createPass,
	"vkCreateRenderPass2": (*Tracker).createPass,
	"vkCreateFramebuffer": func(t *Tracker, c *call.Call) {
		t.framebuffers[c.Field("pFramebuffer").Uint()] = lookUp(t.views, c.Field("pCreateInfo", "pAttachments"))
	},
	"vkDestroyRenderPass":  func(t *Tracker, c *call.Call) { delete(t.passes, c.Field("renderPass").Uint()) },
	"vkDestroyFramebuffer": func(t *Tracker, c *call.Call) { delete(t.framebuffers, c.Field("framebuffer").Uint()) },

	"vkCmdBeginRenderPass":  (*Tracker).beginPass,
	"vkCmdBeginRenderPass2": (*Tracker).beginPass,
	"vkCmdNextSubpass":      func(t *Tracker, c *call.Call) { t.record(c, (*execution).nextSubpass) },
	"vkCmdNextSubpass2":     func(t *Tracker, c *call.Call) { t.record(c, (*execution).nextSubpass) },
	"vkCmdBeginRendering":   (*Tracker).beginRendering,
}

func (t *Tracker) createPass(c *call.Call) {
	var subpasses []subpass
	for _, info := range c.Field("pCreateInfo", "pSubpasses").All() {
		var s subpass
		for i, colour := range info.Field("pColorAttachments").All() {
			s = append(s, reference{frame.ColourSlot(i), colour.Field("attachment").Int()})
		}
		for _, depth := range info.Field("pDepthStencilAttachment").All() {
			s = append(s, reference{"depth", depth.Field("attachment").Int()})
		}
		for i, resolved := range info.Field("pResolveAttachments").All() {
			s = append(s, reference{"resolved " + frame.ColourSlot(i), resolved.Field("attachment").Int()})
		}
		subpasses = append(subpasses, s)
	}
	t.passes[c.Field("pRenderPass").Uint()] = subpasses
}

func (t *Tracker) beginPass(c *call.Call) {
	info := c.Field("pRenderPassBegin")
	views := t.framebuffers[info.Field("framebuffer").Uint()]
	if len(views) == 0 { // the framebuffer is imageless
		views = lookUp(t.views, chained(info, "pAttachments"))
	}
	subpasses := t.passes[info.Field("renderPass").Uint()]
	t.record(c, func(e *execution) { e.begin(subpasses, views) })
}

func (t *Tracker) beginRendering(c *call.Call) {
	var s subpass
	var views []*frame.View
	add := func(slot string, view call.Value) {
		s = append(s, reference{slot, len(views)})
		views = append(views, t.views[view.Uint()])
	}
	info := c.Field("pRenderingInfo")
	for i, colour := range info.Field("pColorAttachments").All() {
		add(frame.ColourSlot(i), colour.Field("imageView"))
		add("resolved "+frame.ColourSlot(i), colour.Field("resolveImageView"))
	}
	add("depth", info.Field("pDepthAttachment", "imageView"))
	t.record(c, func(e *execution) { e.begin([]subpass{s}, views) })
}

func (e *execution) begin(subpasses []subpass, views []*frame.View) {
	e.subpasses, e.attachments = subpasses, views
	for _, v := range views {
		if v != nil { // it may be cleared, with no draw
			v.Image.Write(frame.Level(v.First))
		}
	}
	e.nextSubpass()
}

func (e *execution) nextSubpass() {
	e.targets = nil
	for _, r := range at(e.subpasses, 0) {
		if v := at(e.attachments, r.attachment); v != nil {
			e.targets = append(e.targets, frame.Target{Slot: r.slot, View: *v, Encodes: v.Format.SRGB})
		}
	}
	e.subpasses = e.subpasses[min(1, len(e.subpasses)):]
}
