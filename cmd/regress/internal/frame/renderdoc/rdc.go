package renderdoc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/convert"
)

var export = convert.Job{Extension: ".rdc", Output: ".zip.xml", Command: func(input, output string) []string {
	return []string{"renderdoccmd", "convert", "-f", input, "-o", output, "-c", "zip.xml"}
}}

// ReadRDC reads a capture through renderdoccmd.
func ReadRDC(ctx context.Context, source frame.Source, recorder *frame.Recorder) error {
	const headerSize = 16 << 20 // with its thumbnail
	buffered := bufio.NewReaderSize(source.Reader, headerSize)
	header, _ := buffered.Peek(headerSize) // renderdoccmd judges a short file
	source.Reader = buffered
	api := apiOf(header)
	if api == "D3D12" || api == "Metal" {
		return refuse(api)
	}
	return convert.InFolder(func(folder string) error {
		input, err := export.Input(source, folder)
		if err != nil {
			return err
		}
		output := filepath.Join(folder, "capture"+export.Output)
		words := export.Command(input, output)
		printed, err := exec.CommandContext(ctx, words[0], words[1:]...).CombinedOutput()
		file, missing := os.Open(output)
		if missing == nil {
			defer file.Close()
		}
		switch {
		case err == nil && missing == nil:
			return ReadXML(ctx, frame.Source{Reader: file, Path: output}, recorder)
		case api == "D3D11" && runtime.GOOS != "windows":
			return export.Advise(source, "renderdoccmd converts D3D11 only on Windows", "there, and bring both files")
		}
		return export.Failure(source, err, string(printed))
	})
}

// apiOf returns the driver's name, which follows the file's header, the thumbnail, the machine and the driver's id.
func apiOf(header []byte) string {
	const thumbnailLengthAt, fixed = 36, 40 + 8 + 4 + 1
	if len(header) < fixed {
		return ""
	}
	start := fixed + uint64(binary.LittleEndian.Uint32(header[thumbnailLengthAt:]))
	name, _, _ := bytes.Cut(header[min(start, uint64(len(header))):], []byte{0})
	return string(name)
}
