// Package renderdoc reads RenderDoc's captures of Direct3D 11, Vulkan and OpenGL, as renderdoccmd exports them.
package renderdoc

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/internal/enum"
)

const initialContents = "Internal::Initial Contents"

// A driver follows the chunks of one API.
type driver interface {
	wants(chunk string) bool
	do(chunk *call.Call)
}

var root = regexp.MustCompile(`(?s)^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<rdc[\s>]`)

// IsXML reports whether a file starts as an export does.
func IsXML(head []byte, _ frame.Source) bool { return root.Match(head) }

// ReadXML reads an export, with the buffers in the zip file beside it, if it has one.
func ReadXML(_ context.Context, source frame.Source, recorder *frame.Recorder) error {
	buffers, err := openBuffers(source.Path, recorder)
	if err != nil {
		return err
	}
	defer buffers.close()
	d := newDecoder(source)
	var api driver
	for {
		d.budget.Renew()
		d.values = 0
		token, err := d.token()
		if err != nil {
			return err
		}
		if end, ends := token.(xml.EndElement); ends && end.Name.Local == "rdc" {
			return checkDriver(api)
		}
		element, _ := token.(xml.StartElement)
		switch element.Name.Local {
		case "driver":
			api, err = readDriver(d, element, buffers, recorder)
		case "chunk":
			err = readChunk(d, element, api)
		}
		if err != nil {
			return err
		}
	}
}

func checkDriver(api driver) error {
	if api == nil {
		return errors.New("the export's header names no API")
	}
	return nil
}

func readDriver(d *decoder, element xml.StartElement, buffers *buffers, recorder *frame.Recorder) (driver, error) {
	v, err := d.value(element, 0)
	if err != nil {
		return nil, err
	}
	switch name := strings.TrimSpace(v.Text); name {
	case "OpenGL", "OpenGLES":
		return newGL(recorder, buffers, name == "OpenGLES"), nil
	case "Vulkan":
		return newVulkan(recorder, buffers), nil
	case "D3D11":
		return newD3D11(recorder, buffers), nil
	default:
		return nil, refuse(name)
	}
}

func refuse(api string) error {
	return fmt.Errorf("this is a capture of %s, and only D3D11, Vulkan and OpenGL can be linted; "+
		"its sampler descriptions can be, as files", enum.Quote(api))
}

func readChunk(d *decoder, element xml.StartElement, api driver) error {
	if err := checkDriver(api); err != nil {
		return err
	}
	name := attribute(element, "name")
	if !api.wants(name) {
		return d.skip()
	}
	chunk, err := d.value(element, 0)
	if err != nil {
		return err
	}
	api.do(&call.Call{Name: name, Args: chunk.Items})
	return nil
}
