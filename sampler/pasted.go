package sampler

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/sampler/internal/snippet"
)

// A source is a sampler file before any API's names are read in it.
type source struct {
	snippet.Sampler
	isCode bool
}

var codeExtensions = strings.Fields(".c .cc .cpp .cxx .h .hpp .inl .m .mm .swift .rs .js .ts .cs")

var (
	lineEnd    = regexp.MustCompile(`\r\n?`)
	pasteMarks = regexp.MustCompile("(?m)^```\\S*$|\x1b\\[[\\d;]*m") // Markdown's fences, and a terminal's colours
)

// readSource reads TOML, JSON, or pasted code.
func readSource(path string) (source, error) {
	text, err := files.ReadText(path, config.MaxBytes)
	if err != nil {
		return source{}, err
	}
	text = pasteMarks.ReplaceAll(lineEnd.ReplaceAll(text, []byte("\n")), nil)
	settings, err := config.Decode(path, text)
	if err == nil && len(settings) == 0 && !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) ||
		len(bytes.TrimSpace(text)) == 0 {
		return source{}, fmt.Errorf(`%s: the file is empty; for an API's defaults, write api = "gl" or the like`, path)
	}
	namedAsCode := slices.Contains(codeExtensions, strings.ToLower(filepath.Ext(path)))
	if err != nil && (namedAsCode || snippet.IsCode(string(text))) || namedAsCode && hasMembers(settings) {
		found, err := snippet.Read(path, string(text), snippet.Vocabulary{Has: isKey, Tells: isTellingKey})
		return source{found, true}, err
	}
	var file source
	for _, s := range settings {
		file.Fields = append(file.Fields, snippet.Field{Setting: s})
	}
	return file, err
}

// hasMembers reports whether TOML has dotted keys, as a few lines of Swift do by chance.
func hasMembers(settings []config.Setting) bool {
	return slices.ContainsFunc(settings, func(s config.Setting) bool { return len(s.Key) > 1 })
}

func isKey(name string) bool {
	return slices.ContainsFunc(dialects, func(d *dialect) bool { return d.fieldNamed(name) != "" })
}

// commonKeys are those that other structures have as well.
var commonKeys = strings.Fields("stype pnext flags label name target nextinchain " +
	"shaderregister registerspace shadervisibility compare comparefunction compareop")

func isTellingKey(name string) bool {
	return isKey(name) && !slices.Contains(commonKeys, enum.Fold(name))
}

// A standIn is assumed in place of a value that only the running program knows. It is chosen to give no finding.
type standIn struct {
	field  *regexp.Regexp
	values []string // of which the first that the field accepts is taken
}

var standIns = []standIn{
	{regexp.MustCompile(`maxlod|lodmax|maxlevel`), []string{"1000"}},
	{regexp.MustCompile(`maxanisotropy|anisotropyclamp`), []string{"1"}},
	{regexp.MustCompile(`filter|mipmapmode`), []string{"MIN_MAG_MIP_LINEAR", "LINEAR_MIPMAP_LINEAR", "linear"}},
	{regexp.MustCompile(`address|wrap`), []string{"clamp_to_edge", "clamp"}},
	{regexp.MustCompile(`comparisonfunc|compareop|comparefunc$`), []string{"less_equal", "less_or_equal", "lequal"}},
	{regexp.MustCompile(`minlod|lodmin|bias|baselevel`), []string{"0"}},
}

// constantName matches what is surely meant as one of an API's names, or as a number.
var constantName = regexp.MustCompile(`^-?(\d[\w.]*|\.\w+|(D3D1[12]_|VK_|GL_|MTL|WGPU|gl\.|vk::|wgpu::)[\w:.]+)$`)

func isComputed(f snippet.Field) bool {
	return slices.ContainsFunc(f.Values, func(value string) bool { return !constantName.MatchString(value) })
}

// assume goes on without a field's value, and says so.
func (r *reading) assume(f snippet.Field, name string) {
	why := enum.Quote(strings.Join(f.Values, ", ")) + " is known only when the program runs"
	if f.Conditional {
		why = "it is set under a condition"
	}
	outcome := "it is left out"
	if i := slices.IndexFunc(standIns, func(s standIn) bool { return s.field.MatchString(enum.Fold(name)) }); i >= 0 {
		for _, value := range standIns[i].values {
			if r.dialect.fields[name](r, config.Setting{Key: []string{name}, Values: []string{value}}) == nil {
				outcome = "it is taken as " + value
				break
			}
		}
	}
	r.guess(f.Setting, why, outcome)
}

// guess notes what was taken for a value that cannot be read. Only a caller that asks for guesses gets them.
func (r *reading) guess(s config.Setting, why, outcome string) {
	r.note(s, "%s, so %s", why, outcome)
	if r.guessed == nil {
		r.guessed = s.Errorf("%s; write the value that is meant", why)
	}
}

func (r *reading) note(s config.Setting, format string, args ...any) {
	message := s.Errorf(format, args...).Error()
	r.assumed = append(r.assumed, Finding{"assumed", message, "write the value that is meant"})
}

// noteUnset warns of the fields that code leaves as they happened to be.
func (r *reading) noteUnset(file source) {
	var unset []string
	for _, name := range r.dialect.zeros {
		if !slices.ContainsFunc(file.Fields, func(f snippet.Field) bool { return f.Is(name) }) {
			unset = append(unset, name)
		}
	}
	if len(unset) > 0 {
		r.assumed = append(r.assumed, Finding{"assumed",
			fmt.Sprintf("%s: the description is not initialized here, so what is not set is taken as 0: %s",
				file.Origin, strings.Join(unset, ", ")),
			"start it with = {}, and set those fields"})
	}
}
