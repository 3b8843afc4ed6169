package suite_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/suite"
)

func ExampleCheck() {
	options := suite.Options{Overrides: []scene.Override{scene.Inject("exposure=0.85")}, Diagnose: 1}
	result, err := suite.Check(context.Background(), "../testdata/standard.toml", options)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Cases {
		fmt.Println(c.Name, c.Status, c.Diagnosis.Faults[0].Detail)
	}
	// Output: standard changed gain 0.85
}
