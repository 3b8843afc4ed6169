package golden

import (
	"bytes"
	"os"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestAssertKeepsAndComparesEveryLayer(t *testing.T) {
	first, second := testenv.Own("unseen/mp.exr"), testenv.Own("unseen/mp2.exr")
	before, after := testenv.Must(Load(first)), testenv.Must(Load(second))
	sandbox(t)
	approve := func(source string) {
		t.Helper()
		testenv.Must(0, Approve(t.Context(), testenv.Must(FindPending(t.Context(), "."))))
		stored := testenv.Must(os.ReadFile("testdata/golden/aov.exr"))
		if !bytes.Equal(stored, testenv.Must(os.ReadFile(source))) {
			t.Errorf("the golden is not the whole of %s", source)
		}
	}
	wantFailure(t, failure("aov", before), "no golden", "aov.pending.exr")
	approve(first)
	wantFailure(t, failure("aov", before, At(Exact)))
	wantFailure(t, failure("aov", after), `in the layer "diffuse"`, "cause: blank")
	approve(second)
	wantFailure(t, failure("aov", after, At(Exact)))
}

func TestAssertGoesOnUsingAPNGGolden(t *testing.T) {
	layered := testenv.Must(Load(testenv.Own("unseen/mp.exr")))
	sandbox(t)
	testenv.Must(0, Save("testdata/golden/aov.png", layered))
	wantFailure(t, failure("aov", layered, At(CrossRenderer)))
}
