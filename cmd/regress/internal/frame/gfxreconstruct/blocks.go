package gfxreconstruct

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

// The numbers of GFXReconstruct's format.h and api_call_id.h.
const (
	stateMarker  = 2
	functionCall = 4
	lastType     = 64 // well above any that there is
	compressed   = 1 << 31

	compressionOption = 1
	withLZ4           = 1
	withZlib          = 2
	withZstd          = 3

	hasAddress = 0x40
)

// An omission is a function whose conversion lacks an argument.
type omission struct {
	id uint32
	// mend reports false if the parameters are not the call's.
	mend func(c *call.Call, parameters []byte) bool
}

var omissions = map[string]omission{
	"vkCreateShaderModule":                  {0x1103b, addCode},
	"vkUpdateDescriptorSetWithTemplate":     {0x110a0, addTemplateData(24)},
	"vkUpdateDescriptorSetWithTemplateKHR":  {0x110e0, addTemplateData(24)},
	"vkCmdPushDescriptorSetWithTemplateKHR": {0x110dd, addTemplateData(28)},
}

var errDamaged = errors.New("the capture is damaged")

// blocks walks a .gfxr in step with its conversion.
type blocks struct {
	*bufio.Reader
	compression uint32
	trimmed     bool // it starts from a snapshot of the state
}

type blockHeader struct {
	Size uint64
	Type uint32
}

func (b *blocks) decode(into any) error {
	err := binary.Read(b, binary.LittleEndian, into)
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}

func openBlocks(r io.Reader) (*blocks, error) {
	const mostOptions = 64
	b := &blocks{Reader: bufio.NewReaderSize(r, 1<<16)}
	var head struct{ Magic, Major, Minor, Options uint32 }
	if b.decode(&head) != nil || head.Options > mostOptions {
		return nil, errors.New("the capture's header is damaged")
	}
	options := make([]struct{ Key, Value uint32 }, head.Options)
	if b.decode(options) != nil {
		return nil, errors.New("the capture's header is damaged")
	}
	for _, option := range options {
		if option.Key == compressionOption {
			b.compression = option.Value
		}
	}
	first, _ := b.Peek(b.Size()) // the file may be shorter
	for len(first) >= 12 && !b.trimmed {
		b.trimmed = binary.LittleEndian.Uint32(first[8:]) == stateMarker
		first = first[12+min(binary.LittleEndian.Uint64(first), uint64(len(first)-12)):]
	}
	return b, nil
}

// next returns the parameters of the next call of a function.
func (b *blocks) next(id uint32) ([]byte, error) {
	for {
		if _, err := b.Peek(1); err != nil {
			return nil, err
		}
		var head blockHeader
		if err := b.decode(&head); err != nil {
			return nil, err
		}
		if head.Type&^compressed > lastType || head.Size > 1<<40 {
			return nil, errDamaged
		}
		called, _ := b.Peek(4) // a short block shows when it is read
		if head.Type&^compressed == functionCall && len(called) == 4 && binary.LittleEndian.Uint32(called) == id {
			return b.parameters(head)
		}
		if _, err := io.CopyN(io.Discard, b, int64(head.Size)); err == io.EOF {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
	}
}

func (b *blocks) parameters(head blockHeader) ([]byte, error) {
	const idAndThread = 12
	if head.Size < idAndThread+8 || head.Size > call.MaxBytes {
		return nil, errDamaged
	}
	body, err := io.ReadAll(io.LimitReader(b, int64(head.Size)))
	if err != nil {
		return nil, err
	}
	if uint64(len(body)) < head.Size {
		return nil, io.ErrUnexpectedEOF
	}
	body = body[idAndThread:]
	if head.Type&compressed == 0 {
		return body, nil
	}
	size := binary.LittleEndian.Uint64(body)
	if size > call.MaxBytes {
		return nil, errDamaged
	}
	parameters, err := expand(b.compression, body[8:], int(size))
	if err != nil || len(parameters) != int(size) {
		return nil, errDamaged
	}
	return parameters, nil
}

func expand(compression uint32, data []byte, size int) ([]byte, error) {
	switch compression {
	case withLZ4:
		return expandLZ4(data, size)
	case withZlib:
		r, err := zlib.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(r, int64(size)))
	case withZstd:
		r, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(call.MaxBytes))
		if err != nil {
			return nil, err
		}
		defer r.Close()
		return r.DecodeAll(data, nil)
	}
	return nil, errDamaged
}

func (b *blocks) complete(c *call.Call) error {
	o, omits := omissions[c.Name]
	if !omits {
		return nil
	}
	parameters, err := b.next(o.id)
	if err == io.EOF || err == nil && !o.mend(c, parameters) {
		return errDamaged
	}
	return err
}

// finish walks to the end, and so finds whether the file is whole.
func (b *blocks) finish() error {
	const noFunction = 0
	if _, err := b.next(noFunction); err != io.EOF {
		return err
	}
	return nil
}

// replace sets a field.
func replace(fields []call.Value, name string, v call.Value) {
	for i := range fields {
		if fields[i].Name == name {
			fields[i] = v.Named(name)
		}
	}
}

// addCode finds the array by its length in words, which is followed by SPIR-V's magic number.
func addCode(c *call.Call, parameters []byte) bool {
	const magic = "\x03\x02\x23\x07"
	info := c.Field("pCreateInfo")
	size := info.Field("codeSize").Within(len(parameters))
	length := binary.LittleEndian.AppendUint64(nil, uint64(size/4))
	start := bytes.Index(parameters, append(length, magic...))
	if start < 0 {
		return !bytes.Contains(parameters, []byte(magic))
	}
	code := parameters[start+len(length):]
	replace(info.Items, "pCode", call.Bytes(code[:min(size, len(code))]))
	return true
}

// addTemplateData reads the pData that starts at an offset: a pointer's preamble, three counts, and then the images.
func addTemplateData(offset int) func(*call.Call, []byte) bool {
	const preamble, address, counts, infoSize = 4, 8, 24, 20
	return func(c *call.Call, parameters []byte) bool {
		if len(parameters) < offset+preamble+address+counts {
			return true
		}
		data := parameters[offset+preamble:]
		if parameters[offset]&hasAddress != 0 {
			data = data[address:]
		}
		count := min(binary.LittleEndian.Uint64(data), uint64(len(data)-counts)/infoSize)
		infos := make([]call.Value, count)
		for i := range infos {
			handle := func(at int) call.Value {
				return call.Int(int64(binary.LittleEndian.Uint64(data[counts+i*infoSize+at:])))
			}
			infos[i].Items = []call.Value{handle(0).Named("sampler"), handle(8).Named("imageView")}
		}
		fields := []call.Value{call.Array(infos...).Named("imageInfos")}
		replace(c.Args, "pData", call.Value{Kind: call.Struct, Items: fields})
		return binary.LittleEndian.Uint64(parameters[8:]) == c.Arg(1).Uint() // the set, or the template
	}
}
