package shader

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/regress/regress/shader/internal/spirv"
)

// A Language is what a shader is written in.
type Language uint8

const (
	GLSL     Language = iota // through glslangValidator
	HLSL                     // the same
	Assembly                 // SPIR-V as text, through spirv-as
	SPIRV                    // a binary, which needs no tool
)

// A Source is a shader to compile.
type Source struct {
	Name     string // for messages and findings
	Text     []byte
	Stage    Stage
	Language Language
	Dialect  Dialect
	Entry    string   // the function, in HLSL. It is main if this is empty
	Target   string   // such as spv1.3, vulkan1.1 or vulkan1.1spv1.4. It may be empty
	Defines  []string // NAME or NAME=VALUE
	// Includes has the files that #include may name. If it is nil there are none.
	Includes fs.FS
	// FirstLine is where the text starts in a larger file. 0 means 1.
	FirstLine int
}

// Load compiles a file, whose name and text it puts in the source. The language is SPIR-V for a binary, and
// otherwise goes by the extension: .hlsl, .fx, .spvasm, or anything else for GLSL. The file may include others from
// its own folder and below.
func Load(ctx context.Context, path string, source Source) (*Module, error) {
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	source.Name, source.Includes = path, folder.FS()
	if source.Text, err = readLimited(os.Open(path)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	source.Language = LanguageOf(path)
	if spirv.IsBinary(source.Text) {
		source.Language = SPIRV
	}
	return Compile(ctx, source)
}

// LanguageOf goes by a file's extension.
func LanguageOf(path string) Language {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".hlsl", ".fx":
		return HLSL
	case ".spvasm":
		return Assembly
	case ".spv":
		return SPIRV
	}
	return GLSL
}

// Compile makes a module with the user's own glslangValidator or spirv-as, where its language needs one.
func Compile(ctx context.Context, source Source) (*Module, error) {
	m, err := source.compile(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(source.Name, "the "+source.Stage.String()+" shader"), err)
	}
	m.Name = source.Name
	return m, nil
}

// The files in the folder where a tool runs.
const (
	mainFile   = "regress-source"
	outputFile = "regress-output"
)

func (s *Source) compile(ctx context.Context) (*Module, error) {
	switch {
	case s.Language == SPIRV:
		return Parse(s.Text)
	case len(s.Text) > spirv.MaxBytes:
		return nil, errTooLarge
	case s.Stage > Compute:
		return nil, fmt.Errorf("%v is not a stage", s.Stage)
	}
	dir, err := os.MkdirTemp("", "regress-shader")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	copier := includer{from: s.Includes, dir: dir, copied: map[string]bool{}}
	if err := copier.write(mainFile, s.Text, s.Language != Assembly); err != nil {
		return nil, err
	}
	tool, debianPackage, args := "glslangValidator", "glslang-tools", s.glslangArguments()
	if s.Language == Assembly {
		tool, debianPackage, args = "spirv-as", "spirv-tools", nil
	}
	if err := s.runTool(ctx, dir, tool, debianPackage, append(args, "-o", outputFile, mainFile)); err != nil {
		return nil, err
	}
	binary, err := readLimited(os.Open(filepath.Join(dir, outputFile)))
	if err != nil {
		return nil, err
	}
	m, err := Parse(binary)
	if err == nil && s.Language != Assembly {
		m.mainFile, m.firstLine = mainFile, s.FirstLine
	}
	return m, err
}

// asUTF8 takes off a byte-order mark, and reads the UTF-16 that Visual Studio saves.
func asUTF8(text []byte) []byte {
	plain, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), text) // which cannot fail
	return plain
}

var (
	versionLine = regexp.MustCompile(`(?m)^\s*#\s*version\s+(\d+)`)
	targetParts = regexp.MustCompile(`(vulkan|spv)(1\.\d)`)
)

func (s *Source) glslangArguments() []string {
	stage := [...]string{Vertex: "vert", Fragment: "frag", Compute: "comp"}[s.Stage]
	args := []string{"-g", "-Od", "--quiet", "-S", stage}
	for _, define := range s.Defines {
		args = append(args, "-D"+define)
	}
	switch {
	case s.Language == HLSL:
		args = append(args, "-V", "-D", "-e", cmp.Or(s.Entry, "main"), "-fhlsl_functionality1", "--amb", "--aml")
		if s.Dialect == Direct3D {
			args = append(args, "--hlsl-iomap",
				"--shift-texture-binding", "16", "--shift-sampler-binding", "32", "--shift-UAV-binding", "48")
		}
	case s.Dialect == OpenGL:
		// glslang takes average for a built-in, where three.js defines its own.
		return append(append(args, s.leastVersion()...), "-G", "--amb", "--aml", "-Daverage=average_")
	default:
		args = append(args, "-V")
	}
	for _, part := range targetParts.FindAllStringSubmatch(s.Target, -1) {
		args = append(args, "--target-env", strings.Replace(part[1], "spv", "spirv", 1)+part[2])
	}
	return args
}

// leastVersion raises the shader's to the first that glslang turns into SPIR-V.
func (s *Source) leastVersion() []string {
	found := versionLine.FindSubmatch(asUTF8(s.Text))
	if found == nil {
		return nil
	}
	switch string(found[1]) {
	case "300":
		return []string{"--glsl-version", "310es"}
	case "130", "140", "150":
		return []string{"--glsl-version", "330"}
	}
	return nil
}

func (s *Source) runTool(ctx context.Context, dir, tool, debianPackage string, args []string) error {
	const patience = time.Minute
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	command := exec.CommandContext(limited, tool, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("it needs %s, which is not on the PATH. It is in Debian's %s, in the Vulkan SDK, "+
			"and in conda-forge's and Homebrew's %s. A SPIR-V binary needs no tool",
			tool, debianPackage, strings.Replace(debianPackage, "glslang-tools", "glslang", 1))
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fmt.Errorf("%s was stopped at the limit of %v", tool, patience)
	case err != nil:
		return fmt.Errorf("%s says: %s", tool, cmp.Or(s.complaint(output), err.Error()))
	}
	return nil
}

var placeInOutput = regexp.MustCompile(`^(?:ERROR: ` + mainFile + `:|error: )(\d+):(?: \d+:)?`)

// complaint returns a tool's first error, with the line as the user's file has it.
func (s *Source) complaint(output []byte) string {
	for line := range bytes.Lines(output) {
		text := strings.TrimSpace(string(line))
		if place := placeInOutput.FindStringSubmatch(text); place != nil {
			number, _ := strconv.Atoi(place[1])
			return fmt.Sprintf("line %d:%s", number+max(s.FirstLine, 1)-1, text[len(place[0]):])
		}
		if text != "" && text != mainFile && !strings.HasPrefix(text, "WARNING") {
			return strings.TrimPrefix(text, "ERROR: ")
		}
	}
	return ""
}
