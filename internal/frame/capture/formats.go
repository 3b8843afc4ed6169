package capture

import "github.com/regress/regress/internal/frame/apitrace"

// formats are tried in order. Those that have no signature come last.
var formats = []format{
	{"apitrace", apitrace.Matches, apitrace.Read},
}
