package amber

import (
	"fmt"
	"maps"
	"slices"
)

// A Command is an action at a line of the script.
type Command struct {
	Line int
	Action
}

// An Action is a Repeat, a Copy, a Clear, a ClearColour, a ClearDepth, a ClearStencil, a Dispatch, a Draw or an
// Expectation.
type Action interface {
	// work is roughly how many pixels, vertices or values it touches, before any shader is counted.
	work() int
}

// Repeat does its commands several times.
type Repeat struct {
	Times    int
	Commands []Command
}

// Copy replaces one buffer's bytes with another's.
type Copy struct{ From, To *Buffer }

// Clear fills a pipeline's attachments with the values that were last set for it.
type Clear struct{ Pipeline *Pipeline }

// ClearColour sets what Clear puts in the colours.
type ClearColour struct {
	Pipeline *Pipeline
	Colour   [4]float32
}

// ClearDepth sets the depth that Clear leaves.
type ClearDepth struct {
	Pipeline *Pipeline
	Depth    float32
}

// ClearStencil sets the stencil value that Clear leaves.
type ClearStencil struct {
	Pipeline *Pipeline
	Stencil  uint8
}

// Dispatch runs a compute pipeline.
type Dispatch struct {
	Pipeline *Pipeline
	Groups   [3]int
}

func (Repeat) work() int       { return 0 }
func (c Copy) work() int       { return c.From.words() }
func (c Clear) work() int      { return c.Pipeline.Width * c.Pipeline.Height }
func (ClearColour) work() int  { return 0 }
func (ClearDepth) work() int   { return 0 }
func (ClearStencil) work() int { return 0 }
func (d Dispatch) work() int   { return d.Groups[0] * d.Groups[1] * d.Groups[2] }

var commands = map[string]func(*parser) Action{
	"RUN":    (*parser).run,
	"EXPECT": (*parser).expect,
	"COPY":   (*parser).copy,
	"CLEAR":  func(p *parser) Action { return Clear{p.graphics()} },
	"CLEAR_COLOR": func(p *parser) Action {
		c := ClearColour{Pipeline: p.graphics()}
		for i := range c.Colour {
			c.Colour[i] = float32(p.integer("a channel", 0, 255)) / 255
		}
		return c
	},
	"CLEAR_DEPTH": func(p *parser) Action { return ClearDepth{p.withDepth(), p.float("the depth")} },
	"CLEAR_STENCIL": func(p *parser) Action {
		return ClearStencil{p.withDepth(), uint8(p.integer("the stencil value", 0, 255))}
	},
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands)) }

// command reads the command whose keyword was just taken, and which will be repeated that many times.
func (p *parser) command(times int) Command {
	line := p.last.line
	p.steps += times
	if p.steps > maxCommands {
		p.fail("the script is over the limit of %d commands, with every repeat counted", maxCommands)
	}
	action := commands[p.last.text](p)
	if p.err != nil {
		return Command{}
	}
	p.work += min(action.work(), maxWork+1) * times
	if p.work > maxWork {
		p.failAt(line, "the script is over the limit of %d pixels, vertices, workgroups and values", maxWork)
	}
	return Command{line, action}
}

func (p *parser) repeat() {
	line := p.last.line
	r := Repeat{Times: p.integer("REPEAT", 1, maxCommands)}
	for keyword := range p.block("REPEAT") {
		if commands[keyword] == nil {
			p.unknown("a command that can repeat, or END", commandNames()...)
			return
		}
		r.Commands = append(r.Commands, p.command(r.Times))
		p.endLine()
	}
	if r.Commands != nil {
		p.Commands = append(p.Commands, Command{line, r})
	}
}

func (p *parser) graphics() *Pipeline {
	l := named(p, "a pipeline", p.pipelines)
	if l.Compute {
		p.fail("%s is not a graphics pipeline", l.Name)
	}
	return l
}

func (p *parser) withDepth() *Pipeline {
	l := p.graphics()
	if l.DepthStencil == nil {
		p.fail("%s has no depth_stencil buffer", l.Name)
	}
	return l
}

// copy gives the destination the source's shape at once, so that later commands are read against that.
func (p *parser) copy() Action {
	from := named(p, "a buffer", p.Buffers)
	p.require("TO")
	to := named(p, "a buffer", p.Buffers)
	if from == to {
		p.fail("a buffer cannot be copied to itself")
	}
	to.Width, to.Height, to.count = from.Width, from.Height, from.count
	return Copy{from, to}
}

// Do copies the bytes.
func (c Copy) Do() error {
	if len(c.From.Data) != len(c.To.Data) {
		return fmt.Errorf("%s has %d bytes, but %s has %d", c.From.Name, len(c.From.Data), c.To.Name, len(c.To.Data))
	}
	copy(c.To.Data, c.From.Data)
	return nil
}
