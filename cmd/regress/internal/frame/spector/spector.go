// Package spector reads Spector.js's captures of WebGL, in which each draw comes with its state.
package spector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/glsl"
	"github.com/regress/regress/sampler"
)

// start allows for keys that have been sorted.
var start = regexp.MustCompile(`^\s*\{\s*"(canvas"\s*:\s*\{|analyses"\s*:\s*\[|commands"\s*:\s*\[|context"\s*:\s*\{)`)

// Is reports whether a file starts as a capture does.
func Is(head []byte, _ frame.Source) bool { return start.Match(head) }

type reader struct {
	recorder *frame.Recorder
	decoder  *json.Decoder
	budget   *call.Budget
	formats  frame.Formats
	shaders  map[string]glsl.Shader
	images   map[identity]*frame.Image
	window   frame.Image
	context  struct{ Version number }
}

// Read reads a capture.
func Read(_ context.Context, source frame.Source, recorder *frame.Recorder) error {
	budget := &call.Budget{Reader: source}
	r := reader{
		recorder: recorder, decoder: json.NewDecoder(budget), budget: budget,
		shaders: map[string]glsl.Shader{}, images: map[identity]*frame.Image{},
		window: frame.Image{ID: "the canvas", Storage: frame.Storage{Levels: 1, Window: true}},
	}
	err := r.read()
	switch {
	case err == io.EOF || errors.Is(err, io.ErrUnexpectedEOF):
		return io.ErrUnexpectedEOF
	case err != nil:
		return fmt.Errorf("the capture is damaged near byte %d: %w", r.decoder.InputOffset(), err)
	}
	return nil
}

func (r *reader) read() error {
	if _, err := r.decoder.Token(); err != nil {
		return err
	}
	missing := errors.New("it has no commands")
	for r.decoder.More() {
		key, err := r.decoder.Token()
		if err != nil {
			return err
		}
		switch key {
		case "commands":
			missing, err = nil, r.readCommands()
		case "context":
			err = r.decoder.Decode(&r.context)
		default:
			err = r.decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if _, err := r.decoder.Token(); err != nil {
		return err
	}
	return missing
}

type command struct {
	ID       int64
	Marker   string
	DrawCall *struct {
		FrameBuffer *struct {
			ColorAttachments []attachment
			DepthAttachment  *attachment
		}
		Shaders  []struct{ Source string }
		Uniforms []uniform
	}
}

func (r *reader) readCommands() error {
	opening, err := r.decoder.Token()
	if err != nil {
		return err
	}
	if opening != json.Delim('[') {
		return errors.New("its commands are not a list")
	}
	for r.decoder.More() {
		r.budget.Renew()
		var c command
		if err := r.decoder.Decode(&c); err != nil {
			return err
		}
		if c.DrawCall != nil {
			r.draw(c)
		}
	}
	_, err = r.decoder.Token()
	return err
}

func (r *reader) shader(source string) glsl.Shader {
	const most = 256
	s, seen := r.shaders[source]
	if seen {
		return s
	}
	if len(r.shaders) >= most {
		clear(r.shaders)
	}
	r.shaders[source] = glsl.Read(source)
	return r.shaders[source]
}

func (r *reader) draw(c command) {
	d := frame.Draw{Call: c.ID, Marker: c.Marker, API: sampler.WebGL2}
	if r.context.Version == 1 {
		d.API = sampler.WebGL1
	}
	lookups := map[string]frame.Lookups{}
	for _, s := range c.DrawCall.Shaders {
		shader := r.shader(s.Source)
		d.Curves |= shader.Curves
		for _, declared := range shader.Samplers {
			lookups[declared.Name] |= declared.Lookups
		}
	}
	if buffer := c.DrawCall.FrameBuffer; buffer != nil {
		for i, a := range buffer.ColorAttachments {
			d.Targets = append(d.Targets, r.target(frame.ColourSlot(i), a))
		}
		if buffer.DepthAttachment != nil {
			d.Targets = append(d.Targets, r.target("depth", *buffer.DepthAttachment))
		}
	} else {
		canvas := frame.View{Image: &r.window, Format: frame.Format{Class: frame.Bytes, Channels: 4}}
		d.Targets = []frame.Target{{Slot: frame.ColourSlot(0), View: canvas}}
	}
	for _, u := range c.DrawCall.Uniforms {
		r.addUses(&d, u, lookups)
	}
	r.recorder.Draw(&d)
}
