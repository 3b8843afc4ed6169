package describe

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/play"
	"github.com/regress/regress/internal/junit"
	"github.com/regress/regress/internal/plaintext"
)

// A Run is the results of some scripts.
type Run struct {
	Pass     bool            `json:"pass"`
	Scripts  []Script        `json:"scripts"`
	Findings []ShaderFinding `json:"findings"` // of all the scripts
}

// A Script is a play.Result to write.
type Script struct {
	Path         string           `json:"script"`
	Pass         bool             `json:"pass"`
	Error        string           `json:"error,omitempty"` // why it could not run to its end
	Expectations int              `json:"expectations"`
	Failures     []play.Failure   `json:"failures,omitempty"`
	Warnings     []string         `json:"warnings,omitempty"`
	Fragments    []ShaderFragment `json:"fragments,omitempty"`

	findings []ShaderFinding
}

// A ShaderFinding is a shader.Finding to write.
type ShaderFinding struct {
	Name    string `json:"name"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Script  string `json:"script"`
	Shader  string `json:"shader"`
	Stage   string `json:"stage"`
	Line    int    `json:"line,omitempty"`
	Where   [3]int `json:"where"`
}

// NewScript converts a result, with the error that ended it, if one did. Findings fail it only if it is strict.
func NewScript(path string, r play.Result, err error, strict bool) Script {
	s := Script{Path: path, Expectations: r.Expectations, Failures: r.Failures, Warnings: r.Warnings}
	s.Pass = err == nil && len(r.Failures) == 0 && !(strict && len(r.Findings) > 0)
	if err != nil {
		s.Error = plaintext.OneLine(err.Error())
	}
	for _, f := range r.Findings {
		s.findings = append(s.findings,
			ShaderFinding{f.Name, f.Message(), f.Fix, path, f.Shader, f.Stage.String(), f.Line, f.Where})
	}
	for _, f := range r.Fragments {
		s.Fragments = append(s.Fragments, newShaderFragment(f))
	}
	return s
}

// NewRun gathers scripts.
func NewRun(scripts []Script) Run {
	r := Run{Pass: true, Scripts: scripts, Findings: []ShaderFinding{}}
	for _, s := range scripts {
		r.Pass = r.Pass && s.Pass
		r.Findings = append(r.Findings, s.findings...)
	}
	return r
}

// String leaves out the error, which belongs on stderr. So it is empty for a script that could not start.
func (s Script) String() string {
	details := s.details()
	if s.Error != "" && details == "" {
		return ""
	}
	text := fmt.Sprintf("%-4s  %s: %s\n%s", plaintext.Status(s.Pass), plaintext.OneLine(s.Path), s.summary(), details)
	for _, f := range s.Fragments {
		text += f.String()
	}
	return text
}

func (s Script) summary() string {
	summary := "nothing is expected"
	switch {
	case s.Error != "":
		summary = "it stopped early"
	case s.Expectations == 1 && len(s.Failures) == 0:
		summary = "its expectation holds"
	case s.Expectations > 0:
		summary = fmt.Sprintf("%d of %d expectations hold", s.Expectations-len(s.Failures), s.Expectations)
	}
	if len(s.findings) == 1 {
		return summary + ", with a finding"
	} else if len(s.findings) > 1 {
		return fmt.Sprintf("%s, with %d findings", summary, len(s.findings))
	}
	return summary
}

func (s Script) details() string {
	const mostFailures = 10
	var text strings.Builder
	add := func(format string, args ...any) {
		text.WriteString("      " + plaintext.OneLine(fmt.Sprintf(format, args...)) + "\n")
	}
	for _, f := range s.Failures[:min(len(s.Failures), mostFailures)] {
		add("line %d: %s", f.Line, f.Message)
	}
	if len(s.Failures) > mostFailures {
		add("and %d more, which --json lists", len(s.Failures)-mostFailures)
	}
	for _, f := range s.findings {
		add("%s: %s", f.Name, f.Message)
		add("  fix: %s", f.Fix)
	}
	for _, warning := range s.Warnings {
		add("warning: %s", warning)
	}
	return text.String()
}

// Summary counts the scripts that passed, if there are several.
func (r Run) Summary() string {
	if len(r.Scripts) == 1 {
		return ""
	}
	passed := 0
	for _, s := range r.Scripts {
		if s.Pass {
			passed++
		}
	}
	return fmt.Sprintf("%d of %d passed\n", passed, len(r.Scripts))
}

// Tests returns one for each script. A script that could not run is an error.
func (r Run) Tests() (tests []junit.Test) {
	for _, s := range r.Scripts {
		test := junit.Test{Name: plaintext.OneLine(s.Path), Class: "regress"}
		details := junit.InertLines(s.details())
		switch {
		case s.Error != "":
			test.Error = &junit.Outcome{Type: "broken", Message: junit.Inert(s.Error), Text: details}
		case !s.Pass:
			test.Failure = &junit.Outcome{Type: "failed", Message: s.summary(), Text: details}
		default:
			test.Output = details
		}
		tests = append(tests, test)
	}
	return tests
}

// A ShaderFragment is a play.Fragment to write.
type ShaderFragment struct {
	Line      int            `json:"line"`
	Lookups   []ShaderLookup `json:"lookups"`
	Outputs   []ShaderOutput `json:"outputs"`
	Discarded bool           `json:"discarded,omitempty"`
}

// A ShaderLookup is a play.Lookup to write.
type ShaderLookup struct {
	Line int `json:"line,omitempty"`
	Trace
}

// A ShaderOutput is a play.Output to write.
type ShaderOutput struct {
	Buffer   string    `json:"buffer"`
	Channels []channel `json:"channels"`
}

// A channel is a Number, or an integer with every digit.
type channel float64

func (c channel) whole() bool { return c > -1<<32 && c < 1<<32 && c == channel(int64(c)) }

func (c channel) String() string {
	if c.whole() {
		return strconv.FormatInt(int64(c), 10)
	}
	return Number(c).String()
}

func (c channel) MarshalJSON() ([]byte, error) {
	if c.whole() {
		return json.Marshal(int64(c))
	}
	return Number(c).MarshalJSON()
}

func newShaderFragment(f play.Fragment) ShaderFragment {
	out := ShaderFragment{f.Line, []ShaderLookup{}, []ShaderOutput{}, f.Discarded}
	for _, l := range f.Lookups {
		t := NewTrace(l.Trace)
		t.Sampler = l.Texture
		out.Lookups = append(out.Lookups, ShaderLookup{l.Line, t})
	}
	for _, o := range f.Outputs {
		written := ShaderOutput{Buffer: o.Buffer}
		for _, x := range o.Channels {
			written.Channels = append(written.Channels, channel(x))
		}
		out.Outputs = append(out.Outputs, written)
	}
	return out
}

func (f ShaderFragment) String() string {
	text := fmt.Sprintf("fragment of the draw at line %d\n", f.Line)
	for _, l := range f.Lookups {
		text += " lookup of " + plaintext.OneLine(l.Sampler)
		if l.Line > 0 {
			text += fmt.Sprintf(" at line %d", l.Line)
		}
		text += "\n" + l.Trace.String()
	}
	if f.Discarded {
		text += " discarded\n"
	}
	for _, o := range f.Outputs {
		channels := strings.Trim(fmt.Sprint(o.Channels), "[]")
		text += fmt.Sprintf(" output to %s: %s\n", plaintext.OneLine(o.Buffer), channels)
	}
	return text
}
