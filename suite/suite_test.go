package suite

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/scene"
)

func TestShardsCoverEveryCaseOnceAndEvenly(t *testing.T) {
	for count := 1; count <= 8; count++ {
		sizes := make([]int, count)
		for i := range 800 {
			owners := 0
			for index := range count {
				if (Shard{index + 1, count}).Has(fmt.Sprint("ui/shot-", i)) {
					owners, sizes[index] = owners+1, sizes[index]+1
				}
			}
			if owners != 1 {
				t.Fatalf("case %d is in %d of %d shards", i, owners, count)
			}
		}
		if slices.Max(sizes) > 2*slices.Min(sizes) {
			t.Errorf("the shards have %v cases", sizes)
		}
	}
	// The SHA-256 of "abc" starts ba7816bf8f01cfea (FIPS 180-2), and machines with two versions must agree.
	if !(Shard{0xba7816bf8f01cfea%1000 + 1, 1000}).Has("abc") {
		t.Error("a case has moved to another shard")
	}
}

func TestAResultKeepsOnlyTheWorstTiles(t *testing.T) {
	dir, img := t.TempDir(), image.NewGray(image.Rect(0, 0, 320, 320))
	testenv.Must(0, golden.Save(filepath.Join(dir, "goldens/a.png"), img))
	for i := range img.Pix {
		img.Pix[i] = uint8(50 + 10*(i%320/32) + 10*(i/320/32))
	}
	testenv.Must(0, golden.Save(filepath.Join(dir, "shots/a.png"), img))
	result := testenv.Must(Compare(t.Context(), filepath.Join(dir, "goldens"), filepath.Join(dir, "shots"), Options{}))
	j := result.Cases[0].Judgements[0]
	worstIsLast := j.Regions[0].X == 288 && j.Regions[0].Y == 288
	if j.Tiles != 100 || j.FailingTiles != 100 || cap(j.Regions) > 20 || !worstIsLast {
		t.Errorf("%d of %d fail, with room for %d, and the worst is %v",
			j.FailingTiles, j.Tiles, cap(j.Regions), j.Regions[0])
	}
}

func TestTheProjectsGoldensCatchEveryFault(t *testing.T) {
	testenv.Slow(t)
	options := Options{Against: Golden, Renderer: new(scene.Renderer)}
	proof := testenv.Must(Prove(t.Context(), testenv.Own(""), options))
	if len(proof.Caught) != len(scene.Faults()) {
		t.Errorf("the default level misses %v: add a case to testdata that shows them", proof.Missed)
	}

	// The case that proved it really fails under the fault, and not under looser limits.
	isMipNearest := func(trial Trial) bool { return trial.Fault == "mip-nearest" }
	trial := proof.Faults[slices.IndexFunc(proof.Faults, isMipNearest)]
	file := testenv.Own(trial.Case + ".toml")
	options.Policy = &golden.Policy{Level: new(golden.Default)}
	options.Overrides = []scene.Override{scene.Inject(trial.Fault)}
	if j := testenv.Must(Check(t.Context(), file, options)).Cases[0].Judgements[0]; j.Pass || j.Margin != trial.Margin {
		t.Errorf("check says %v, and prove %+v", j.Verdict, trial)
	}
	options.Policy, options.Overrides = &golden.Policy{Level: new(golden.CrossRenderer)}, nil
	loose := testenv.Must(Prove(t.Context(), file, options))
	if !slices.Contains(loose.Missed, trial.Fault) || len(loose.Caught) == 0 {
		t.Errorf("loose limits catch %v and miss %v", loose.Caught, loose.Missed)
	}
}

func TestFaultsInShadingAreNotTriedOnAUsersShader(t *testing.T) {
	testenv.Tools(t, "glslangValidator")
	shaders := testenv.File(t, "mirror.hlsl", `float4x4 mvp; TextureCube sky; SamplerState state; float roughness;
struct V { float4 clip : SV_Position; float3 n : NORMAL; };
V vs(float4 p : POSITION, float3 n : NORMAL) { V v; v.clip = mul(mvp, p); v.n = n; return v; }
float4 ps(V v) : SV_Target { return sky.SampleLevel(state, v.n, 4 * roughness); }`)
	file := testenv.File(t, "mirror.toml", `version = 1
size = "144x48"
ibl.cube_size = 32
[shader]
vertex = '`+shaders+`'
fragment = '`+shaders+`'
vertex_entry = "vs"
fragment_entry = "ps"
attributes = { POSITION = "position", NORMAL = "normal" }
uniforms = { mvp = "model_view_projection", roughness = "roughness" }
textures = { sky = "radiance" }`)
	options := Options{Renderer: new(scene.Renderer), Update: true}
	testenv.Must(Check(t.Context(), file, options))
	options.Update = false
	proof := testenv.Must(Prove(t.Context(), file, options))
	if !slices.Contains(proof.Caught, "max-lod-zero") || !slices.Contains(proof.Untried, "fresnel-missing") {
		t.Errorf("caught %v, missed %v, and did not try %v", proof.Caught, proof.Missed, proof.Untried)
	}
}
