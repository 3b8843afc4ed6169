package report_test

import (
	"context"
	"log"
	"os"

	"github.com/regress/regress/report"
	"github.com/regress/regress/suite"
)

func ExampleMarkdown() {
	const shots = "../testdata/shots/three/terrace/"
	golden, actual := shots+"healthy.png", shots+"healthy.fxaa.png"
	result, err := suite.ComparePair(context.Background(), golden, actual, suite.Options{})
	if err == nil {
		err = report.Markdown(os.Stdout, result)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output: ### regress: 1 of 1 passed
}
