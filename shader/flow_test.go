package shader_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/shader"
)

// Random programs are written twice, as GLSL and as Go closures. The closures run one invocation at a time,
// and so are the oracle for branches, loops, calls and arrays on spans.

type variables struct {
	v      [4]int32
	small  [4]int32  // which the shader keeps in registers
	large  [80]int32 // and in memory
	global *int32
	turns  [8]int32 // of each loop that is open
}

type expression struct {
	text string
	eval func(*variables) int32
}

// A jump is how a statement ends.
type jump uint8

const (
	next jump = iota
	breaks
	continues
	returns
)

type statement struct {
	text string
	run  func(*variables) jump
}

type author struct {
	*rand.Rand
	functions []func(a, b int32, global *int32) (result, second int32)
	loops     int
	canBreak  bool
}

func (a *author) expression(depth int) expression {
	if depth == 0 {
		k := a.IntN(4)
		switch a.IntN(7) {
		case 0:
			return expression{fmt.Sprint(k), func(*variables) int32 { return int32(k) }}
		case 1:
			return expression{"global", func(v *variables) int32 { return *v.global }}
		case 2:
			if k < a.loops {
				return expression{fmt.Sprint("i", k), func(v *variables) int32 { return v.turns[k] }}
			}
			fallthrough
		default:
			return expression{fmt.Sprintf("v[%d]", k), func(v *variables) int32 { return v.v[k] }}
		}
	}
	x, y := a.expression(depth-1), a.expression(a.IntN(depth))
	with := func(format string, f func(v *variables, x, y int32) int32) expression {
		return expression{fmt.Sprintf(format, x.text, y.text), func(v *variables) int32 {
			return f(v, x.eval(v), y.eval(v))
		}}
	}
	switch a.IntN(5) {
	case 0:
		return with("(%s * 7 + %s)", func(_ *variables, x, y int32) int32 { return x*7 + y })
	case 1:
		return with("(%s ^ (%s >> 1))", func(_ *variables, x, y int32) int32 { return x ^ y>>1 })
	case 2:
		return with("(small[%s & 3] - %s)", func(v *variables, x, y int32) int32 { return v.small[x&3] - y })
	case 3:
		return with("(large[%s & 63] + %s)", func(v *variables, x, y int32) int32 { return v.large[x&63] + y })
	}
	return with("(v[%s & 3] + %s)", func(v *variables, x, y int32) int32 { return v.v[x&3] + y })
}

func (a *author) condition() expression {
	x, y := a.expression(a.IntN(2)), a.expression(a.IntN(2))
	truth := func(text string, f func(x, y int32) bool) expression {
		return expression{fmt.Sprintf(text, x.text, y.text), func(v *variables) int32 {
			if f(x.eval(v), y.eval(v)) {
				return 1
			}
			return 0
		}}
	}
	switch a.IntN(3) {
	case 0:
		return truth("(%s & 2) == 0 && (%s & 1) == 0", func(x, y int32) bool { return x&2 == 0 && y&1 == 0 })
	case 1:
		return truth("(%s & 3) == 1 || (%s & 7) > 5", func(x, y int32) bool { return x&3 == 1 || y&7 > 5 })
	}
	return truth("(%s & 7) < (%s & 7)", func(x, y int32) bool { return x&7 < y&7 })
}

func (a *author) block(depth int) statement {
	var parts []statement
	var text strings.Builder
	for range 1 + a.IntN(3) {
		parts = append(parts, a.statement(depth))
		text.WriteString(parts[len(parts)-1].text + "\n")
	}
	return statement{text.String(), func(v *variables) jump {
		for _, part := range parts {
			if how := part.run(v); how != next {
				return how
			}
		}
		return next
	}}
}

func (a *author) assignment() statement {
	index, value, k := a.expression(0), a.expression(2), a.IntN(4)
	to := func(text string, place func(*variables) *int32) statement {
		return statement{text + " = " + value.text + ";", func(v *variables) jump {
			*place(v) = value.eval(v)
			return next
		}}
	}
	switch a.IntN(7) {
	case 0:
		return to("small["+index.text+" & 3]", func(v *variables) *int32 { return &v.small[index.eval(v)&3] })
	case 1:
		return to("large["+index.text+" & 63]", func(v *variables) *int32 { return &v.large[index.eval(v)&63] })
	case 2:
		return to("global", func(v *variables) *int32 { return v.global })
	case 3:
		if len(a.functions) > 0 {
			f := a.IntN(len(a.functions))
			text := fmt.Sprintf("{ int b = v[1]; int r = f%d(%s, b); v[1] = b; v[%d] += r; }", f, value.text, k)
			return statement{text, func(v *variables) jump {
				var result int32
				result, v.v[1] = a.functions[f](value.eval(v), v.v[1], v.global)
				v.v[k] += result
				return next
			}}
		}
	}
	return to(fmt.Sprintf("v[%d]", k), func(v *variables) *int32 { return &v.v[k] })
}

func (a *author) exit() statement {
	how, text, condition := returns, "{ b = v[1]; return v[0]; }", a.condition()
	switch {
	case a.canBreak && a.IntN(2) == 0:
		how, text = breaks, "break;"
	case a.loops > 0 && a.IntN(4) > 0:
		how, text = continues, "continue;"
	}
	return statement{"if (" + condition.text + ") " + text, func(v *variables) jump {
		return jump(condition.eval(v)) * how
	}}
}

func (a *author) loop(depth int) statement {
	k, limit, atLeastOnce := a.loops, a.expression(0), a.IntN(3) == 0
	inner := *a
	inner.loops, inner.canBreak = a.loops+1, true
	body := inner.block(depth - 1)
	text := fmt.Sprintf("for (int i%d = 0; i%[1]d < (%s & 3); i%[1]d++) {\n%[3]s}", k, limit.text, body.text)
	if atLeastOnce {
		text = fmt.Sprintf("{ int i%d = 0; do {\n%[3]s} while (++i%[1]d < (%[2]s & 3)); }", k, limit.text, body.text)
	}
	return statement{text, func(v *variables) jump {
		for v.turns[k] = 0; atLeastOnce && v.turns[k] == 0 || v.turns[k] < limit.eval(v)&3; v.turns[k]++ {
			switch body.run(v) {
			case breaks:
				return next
			case returns:
				return returns
			}
		}
		return next
	}}
}

// choice is a switch whose first case falls through.
func (a *author) choice(depth int) statement {
	inner, selector := *a, a.expression(1)
	inner.canBreak = true
	first, second, other := inner.block(depth-1), inner.block(depth-1), inner.block(depth-1)
	text := fmt.Sprintf("switch (%s & 7) {\ncase 0: case 5: %scase 2: %sbreak;\ncase 3: break;\ndefault: %s}",
		selector.text, first.text, second.text, other.text)
	return statement{text, func(v *variables) (how jump) {
		switch selector.eval(v) & 7 {
		case 0, 5:
			if how = first.run(v); how == next {
				how = second.run(v)
			}
		case 2:
			how = second.run(v)
		case 3:
		default:
			how = other.run(v)
		}
		if how == breaks {
			return next
		}
		return how
	}}
}

func (a *author) statement(depth int) statement {
	switch kind := a.IntN(9); {
	case kind == 0:
		return a.exit()
	case depth == 0 || kind < 4:
		return a.assignment()
	case kind < 6:
		return a.loop(depth)
	case kind == 6:
		return a.choice(depth)
	}
	condition, yes, no := a.condition(), a.block(depth-1), a.block(depth-1)
	text := "if (" + condition.text + ") {\n" + yes.text + "} else {\n" + no.text + "}"
	return statement{text, func(v *variables) jump {
		if condition.eval(v) != 0 {
			return yes.run(v)
		}
		return no.run(v)
	}}
}

// function adds one that may call those before it.
func (a *author) function(depth int) string {
	number, body := len(a.functions), a.block(depth)
	a.functions = append(a.functions, func(x, b int32, global *int32) (int32, int32) {
		v := &variables{v: [4]int32{x, b, x >> 2, 3}, small: [4]int32{1, x, 2, b}, global: global}
		for k := range v.large {
			v.large[k] = int32(k) + x
		}
		if body.run(v) == returns {
			return v.v[0], v.v[1]
		}
		return v.v[0] + v.v[2] + v.v[3] + v.small[x&3] + v.large[b&63], v.v[1]
	})
	return fmt.Sprintf(`int f%d(int a, inout int b) {
ivec4 v = ivec4(a, b, a >> 2, 3);
int small[4] = int[](1, a, 2, b), large[80];
for (int k = 0; k < 80; k++) large[k] = k + a;
%sint result = v[0] + v[2] + v[3] + small[a & 3] + large[b & 63];
b = v[1];
return result;
}
`, number, body.text)
}

// optimized has phis, and values that are used after their loops, where the compiler's own output has variables.
func optimized(t *testing.T, text string) shader.Shader {
	source := testenv.File(t, "test.comp", "#version 450\n"+text)
	binary := filepath.Join(filepath.Dir(source), "test.spv")
	commands := [][]string{{"glslangValidator", "-V", source, "-o", binary}, {"spirv-opt", "-O", binary, "-o", binary}}
	for _, command := range commands {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	return shader.Shader{Module: testenv.Must(shader.Load(t.Context(), binary, shader.Source{}))}
}

func TestRandomProgramsRunAsTheyWouldAlone(t *testing.T) {
	testenv.Slow(t)
	const invocations = 300
	for seed := range uint64(12) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
		text := "layout(local_size_x = 100) in;\nlayout(binding = 0) buffer B { int results[]; };\nint global;\n" +
			a.function(2) + a.function(3) + a.function(3) + `void main() {
				int id = int(gl_GlobalInvocationID.x), b = id * 37 >> 3;
				global = id / 3;
				int result = f2(id, b);
				result += f1(5, b);
				results[id] = result + 3 * b + 5 * global;
			}`
		var want []int32
		for id := range int32(invocations) {
			global := id / 3
			first, b := a.functions[2](id, id*37>>3, &global)
			second, b := a.functions[1](5, b, &global)
			want = append(want, first+second+3*b+5*global)
		}
		forms := map[string]shader.Shader{"plain": glsl(t, shader.Compute, text), "optimized": optimized(t, text)}
		for form, s := range forms {
			sanitizer := new(shader.Sanitizer)
			for _, options := range []shader.Options{{}, {Sanitizer: sanitizer}} {
				got, err := dispatch(t, s, options, invocations/100, invocations)
				if err != nil || !slices.Equal(got, want) {
					t.Fatalf("seed %d, %s: %v\ngot  %v\nwant %v\n%s", seed, form, err, got, want, text)
				}
			}
			for _, finding := range sanitizer.Findings() {
				t.Errorf("seed %d, %s: %s", seed, form, finding.Message())
			}
		}
	}
}
