// Package docs holds the pages of the manual that the command writes out. It is not part of the API.
package docs

import _ "embed"

// Kit is kit.md, which regress kit writes as the kit's README.md.
//
//go:embed kit.md
var Kit string
