package change

import (
	"fmt"
	"os"
)

var tracing = os.Getenv("TRACE") != ""

func trace(s *survey, accounts []account) {
	if !tracing {
		return
	}
	fmt.Printf("   n=%d extent %.3f edges %.3f\n", weightOf(s.changed), s.extent, s.edgeExtent)
	for _, a := range accounts {
		if a.left < 0.8 && a.broken < 1.5 {
			fmt.Printf("   %s %s left %.4f broken %.4f\n", a.name, a.detail, a.left, a.broken)
		}
	}
}
