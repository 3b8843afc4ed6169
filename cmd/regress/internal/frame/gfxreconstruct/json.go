// Package gfxreconstruct reads GFXReconstruct's captures of Vulkan, as gfxrecon-convert writes them.
package gfxreconstruct

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/vulkan"
	"github.com/regress/regress/internal/files"
)

var header = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"header"\s*:\s*\{[^}]*"(gfxrecon|json)-version"`)

// IsJSON reports whether a file starts as a conversion does.
func IsJSON(head []byte, _ frame.Source) bool { return header.Match(head) }

// ReadJSON reads JSON lines, or one array of the same objects. What they leave out of F.jsonl comes from F.gfxr,
// if that is beside it.
func ReadJSON(_ context.Context, source frame.Source, recorder *frame.Recorder) error {
	r := reader{tracker: vulkan.New(recorder)}
	path := strings.TrimSuffix(source.Path, ".gz")
	path = strings.TrimSuffix(path, filepath.Ext(path)) + conversion.Extension
	if files.CheckRegular(path) != nil {
		return r.read(source)
	}
	file, err := os.Open(path)
	if err != nil {
		return r.read(source)
	}
	defer file.Close()
	blocks, err := openBlocks(file)
	r.tracker.Partial = err == nil && blocks.trimmed
	r.complete = func(c *call.Call) error {
		if err == nil {
			err = blocks.complete(c)
		}
		if err != nil {
			recorder.Skip(filepath.Base(path) + ", which is damaged or is another capture")
		}
		return nil
	}
	return r.read(source)
}

type reader struct {
	tracker *vulkan.Tracker
	// complete adds to a call what the conversion leaves out. It may be nil.
	complete func(*call.Call) error
	blocks   int
}

// A block is a line. Version 0.9 calls a function vkFunc.
type block struct {
	Index            int64
	Function, VkFunc *function
	Method           *struct{}
	State            *struct{}
}

type function struct {
	Name         string
	Return, Args json.RawMessage
}

func (r *reader) read(text io.Reader) error {
	budget := &call.Budget{Reader: &mended{lines: bufio.NewReaderSize(text, 1<<16)}}
	buffered := bufio.NewReader(budget)
	head, _ := buffered.Peek(64) // a short or broken file shows below
	decoder := json.NewDecoder(buffered)
	array := bytes.HasPrefix(bytes.TrimSpace(head), []byte("["))
	if array {
		decoder.Token() // the bracket that was just seen
	}
	for ; !array || decoder.More(); r.blocks++ {
		budget.Renew()
		var b block
		err := decoder.Decode(&b)
		if err == io.EOF && !array {
			return nil
		}
		if err != nil {
			return r.explain(err)
		}
		if err := r.do(b); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return r.explain(err)
}

func (r *reader) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case err == io.EOF || errors.Is(err, io.ErrUnexpectedEOF):
		return io.ErrUnexpectedEOF
	}
	return fmt.Errorf("the JSON is damaged in record %d: %w", r.blocks+1, err)
}

var errDirect3D = errors.New(`this is a capture of "D3D12", and of GFXReconstruct's only Vulkan can be linted; ` +
	"its sampler descriptions can be, as files")

// maxValues bounds one call's memory, since a value takes 50 times the room of its shortest text.
const maxValues = 1 << 22

func (r *reader) do(b block) error {
	f := b.Function
	if f == nil {
		f = b.VkFunc
	}
	switch {
	case b.State != nil: // the capture was trimmed
		r.tracker.Partial = true
	case b.Method != nil && f == nil, f != nil && strings.HasPrefix(f.Name, "D3D12"):
		return errDirect3D
	}
	if f == nil || !vulkan.Wants(f.Name) {
		return nil
	}
	if bytes.Count(f.Args, []byte(",")) >= maxValues {
		return fmt.Errorf("the call in record %d has more than %d values", r.blocks+1, maxValues)
	}
	decoder := json.NewDecoder(bytes.NewReader(f.Args))
	decoder.UseNumber()
	args, err := value(decoder)
	if err != nil {
		return fmt.Errorf("the JSON is damaged in record %d: %s has no arguments", r.blocks+1, f.Name)
	}
	c := &call.Call{Name: f.Name, Number: b.Index, Args: args.Items}
	if r.complete != nil {
		if err := r.complete(c); err != nil {
			return err
		}
	}
	if !bytes.HasPrefix(f.Return, []byte(`"VK_ERROR`)) {
		r.tracker.Do(c)
	}
	return nil
}

// value reads JSON that is known to be well formed, and so not too deep.
func value(decoder *json.Decoder) (call.Value, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case json.Delim:
		return container(decoder, token)
	case json.Number:
		if whole, err := strconv.ParseUint(string(token), 10, 64); err == nil {
			return call.Int(int64(whole)), nil
		}
		x, _ := token.Float64() // one out of range is infinite
		return call.Float(x), nil
	case bool:
		if token {
			return call.Int(1), nil
		}
		return call.Int(0), nil
	case string:
		v := call.Text(token)
		if digits, hex := strings.CutPrefix(token, "0x"); hex { // flags, in newer versions
			v.Bits, _ = strconv.ParseUint(digits, 16, 64) // any other text is no number
		}
		return v, nil
	}
	return call.Value{}, err
}

func container(decoder *json.Decoder, opening json.Delim) (call.Value, error) {
	v := call.Value{Kind: call.List}
	if opening == '{' {
		v.Kind = call.Struct
	}
	for decoder.More() {
		var name call.Value
		if v.Kind == call.Struct {
			name, _ = value(decoder) // a fault shows again at the value
		}
		item, err := value(decoder)
		if err != nil {
			return v, err
		}
		v.Items = append(v.Items, item.Named(name.Text))
	}
	_, err := decoder.Token()
	return v, err
}
