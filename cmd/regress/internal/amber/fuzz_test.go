package amber

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func FuzzParse(f *testing.F) {
	for _, path := range testenv.Must(filepath.Glob("../play/testdata/*.amber")) {
		f.Add(string(testenv.Must(os.ReadFile(path))))
	}
	f.Add("#!amber\nSTRUCT s STRIDE 64\nmat2x3<float16>[] m OFFSET 4\nEND\nBUFFER a DATA_TYPE s STD140 SIZE 2 FILE a\n")
	f.Add("#!amber\nBUFFER a DATA_TYPE uint8 SIZE 2 FILE TEXT a\nBUFFER b FORMAT R8_UINT FILE BINARY b\n" +
		"COPY a TO b\nEXPECT a RMSE_BUFFER b TOLERANCE 1\nEXPECT a EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE 1")
	f.Add("#!amber\nVIRTUAL_FILE \"a\"\n#include <b>\nEND\nSHADER compute c HLSL VIRTUAL_FILE a\n")
	f.Fuzz(tryScript)
}

// TestMisplacedWordsCauseNoPanic reaches further into the grammar than random bytes do.
func TestMisplacedWordsCauseNoPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := regexp.MustCompile(`\S+|\n`)
	for _, path := range testenv.Must(filepath.Glob("../play/testdata/*.amber")) {
		text := string(testenv.Must(os.ReadFile(path)))
		text = regexp.MustCompile(`(?s)(GLSL|spv1.0)\n.*?\nEND`).ReplaceAllString(text, "$1\nmain\nEND")
		original := words.FindAllString(text, -1)
		others := append([]string{"", "\n", "0", "-1", "99999999999", "NaN", `"`, "END"}, original...)
		for range 200 {
			changed := slices.Clone(original)
			for range 1 + random.IntN(2) {
				changed[1+random.IntN(len(changed)-1)] = others[random.IntN(1+random.IntN(len(others)))]
			}
			tryScript(t, strings.Join(changed, " "))
		}
	}
}

// tryScript also does the commands that need no renderer. Every file that a script names holds the same few bytes.
func tryScript(t *testing.T, text string) {
	s, err := Parse(text, func(string) ([]byte, error) { return []byte("1 2 3 4\n"), nil })
	if err != nil {
		if strings.Contains(err.Error(), "%!") && !strings.Contains(text, "%!") {
			t.Errorf("a garbled message: %v", err)
		}
		return
	}
	for _, c := range s.Commands {
		switch action := c.Action.(type) {
		case Expectation:
			action.Check()
		case Copy:
			action.Do()
		case Draw:
			if action.Indexed {
				action.Indices()
			}
		}
	}
	for _, pipeline := range s.Pipelines {
		for _, binding := range pipeline.Bindings {
			if binding.Usage == Block {
				binding.Bytes()
			}
		}
	}
}
