package gl

import "github.com/regress/regress/internal/frame/call"

// A resource is what a program has been told about a uniform that it asks for by index, and never by name.
// The two answers come in either order.
type resource struct {
	name     string
	location int
	located  bool
}

var resourceCalls = map[string]handler{
	"glGetProgramResourceName": uniformResource(nameAt(5)),
	"glGetActiveUniformName":   activeUniform(nameAt(4)),
	"glGetActiveUniform":       activeUniform(nameAt(6)),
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
	if r.located && r.name != "" {
		p.locate(r.name, r.location)
	}
}
