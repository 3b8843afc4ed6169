package diagnose_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/scene"
)

func ExampleExaminer_Diagnose() {
	shot, err := golden.Load("../testdata/shots/three/terrace/max-lod-zero.png") // drawn by three.js
	if err != nil {
		log.Fatal(err)
	}
	examiner, err := diagnose.NewExaminer(scene.Default())
	if err != nil {
		log.Fatal(err)
	}
	diagnosis, err := examiner.Diagnose(context.Background(), shot)
	if err != nil {
		log.Fatal(err)
	}
	for _, cause := range diagnosis.Faults {
		fmt.Println(cause.Name+":", cause.Detail)
	}
	// Output: max-lod-zero: roughness 0.5 looks like a mirror
}
