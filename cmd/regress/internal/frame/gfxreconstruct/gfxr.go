package gfxreconstruct

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/convert"
	"github.com/regress/regress/cmd/regress/internal/frame/vulkan"
)

var conversion = convert.Job{Extension: ".gfxr", Output: ".jsonl", Command: func(input, output string) []string {
	return []string{"gfxrecon-convert", "--output", output, input}
}}

// ReadGFXR reads a capture through gfxrecon-convert. Shaders and templates' data, which that leaves out, come from the
// file itself.
func ReadGFXR(ctx context.Context, source frame.Source, recorder *frame.Recorder) error {
	return convert.InFolder(func(folder string) error {
		input, err := conversion.Input(source, folder)
		if err != nil {
			return err
		}
		binary := source.Reader
		if strings.HasPrefix(input, folder) { // copying has used the source up
			file, err := os.Open(input)
			if err != nil {
				return err
			}
			defer file.Close()
			binary = file
		}
		blocks, err := openBlocks(binary)
		if err != nil {
			return err
		}
		r := reader{tracker: vulkan.New(recorder), complete: blocks.complete}
		r.tracker.Partial = blocks.trimmed
		err = r.convert(ctx, source, input)
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		return cmp.Or(blocks.finish(), err)
	})
}

func (r *reader) convert(ctx context.Context, source frame.Source, input string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	words := conversion.Command(input, "stdout")
	program := exec.CommandContext(ctx, words[0], words[1:]...)
	var printed strings.Builder
	program.Stderr = &printed
	text, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		return conversion.Failure(source, err, "")
	}
	readErr := r.read(text)
	if readErr != nil && !errors.Is(readErr, io.ErrUnexpectedEOF) {
		stop()
		program.Wait() // it was stopped, so its status means nothing
		return readErr
	}
	if err := program.Wait(); err != nil || r.blocks == 0 {
		return conversion.Failure(source, err, printed.String())
	}
	return readErr
}
