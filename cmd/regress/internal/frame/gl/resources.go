package gl

import "github.com/regress/regress/cmd/regress/internal/frame/call"

// reflection is what a program has asked the driver about its uniforms.
type reflection struct {
	resources  map[int]resource // by index
	enumerated bool
}

// A resource is what a program has been told about a uniform that it asks for by index, and never by name.
// The two answers come in either order.
type resource struct {
	name     string
	location int
	located  bool
	listed   bool // the driver gave its name
}

var resourceCalls = map[string]handler{
	"glGetProgramResourceName": uniformResource(listedAt(5)),
	"glGetActiveUniformName":   activeUniform(listedAt(4)),
	"glGetActiveUniform":       activeUniform(listedAt(6)),
	"glGetProgramResourceIndex": func(t *Tracker, c *call.Call) {
		if c.Arg(1).Uint() == uniformInterface {
			t.programNamed(c.Arg(0)).learn(c.Result.Int(), c, nameAt(2))
		}
	},
	"glGetProgramResourceiv": uniformResource(func(r *resource, c *call.Call) {
		for i, property := range c.Arg(4).All() {
			if answer := c.Arg(7).At(i); property.Uint() == locationProperty && answer.Kind != call.Null {
				r.location, r.located = answer.Int(), true
			}
		}
	}),
}

const (
	uniformInterface = 0x92E1
	locationProperty = 0x930E
)

// An answer stores what a query returned.
type answer func(*resource, *call.Call)

func nameAt(place int) answer { return func(r *resource, c *call.Call) { r.name = c.Arg(place).Text } }

func listedAt(place int) answer {
	return func(r *resource, c *call.Call) { r.name, r.listed = c.Arg(place).Text, true }
}

func activeUniform(store answer) handler {
	return func(t *Tracker, c *call.Call) { t.programNamed(c.Arg(0)).learn(c.Arg(1).Int(), c, store) }
}

func uniformResource(store answer) handler {
	return func(t *Tracker, c *call.Call) {
		if c.Arg(1).Uint() == uniformInterface {
			t.programNamed(c.Arg(0)).learn(c.Arg(2).Int(), c, store)
		}
	}
}

func (p *program) learn(index int, c *call.Call, store answer) {
	const most = 1 << 14
	if p == nil || len(p.uniforms) == 0 || index < 0 || index >= most {
		return
	}
	if p.resources == nil {
		p.resources = map[int]resource{}
	}
	r := p.resources[index]
	store(&r, c)
	p.resources[index] = r
	if r.listed {
		p.list(r.name)
	}
	if r.located && r.name != "" {
		p.locate(r.name, r.location)
	}
}

// list notes a uniform that the driver names as active. A program that asks for such names asks for them all, so a
// sampler that is neither named nor given a unit was optimized away.
func (p *program) list(name string) {
	if !p.enumerated {
		for _, u := range p.uniforms {
			u.inactive = u.inactive || !u.assigned
		}
	}
	p.enumerated = true
	for u := p.find(name); u != nil; u = u.next {
		u.inactive = false
	}
}
