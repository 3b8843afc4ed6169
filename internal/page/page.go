// Package page is the page that shows cases: its markup, style and scripts, and the data that they read.
// Package report writes it as one file, and package review serves it.
//
// Users' text goes in as JSON or escaped, and the scripts set it only as text.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html"
	"strings"
)

//go:embed assets
var assets embed.FS

// A Frame is a page without its cases, which go between the head and the tail.
type Frame struct {
	Head, Tail string
	Policy     string // the content security policy, which the head states too
}

// Static returns the frame of a page that holds all its cases. The plain text is seen where scripts may not run.
func Static(headline, plain string) Frame {
	return newFrame(headline, plain, asset("dom.js", "picture.js", "painter.js", "viewer.js", "details.js", "main.js"), "'none'")
}

func newFrame(headline, plain, script, connect string) Frame {
	style := asset("page.css")
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; connect-src " + connect +
		"; style-src " + hashSource(style) + "; script-src " + hashSource(script)
	blanks := strings.NewReplacer(
		"{{policy}}", policy,
		"{{style}}", style,
		"{{script}}", script,
		"{{headline}}", html.EscapeString(headline),
		"{{failures}}", html.EscapeString(plain),
	)
	head, tail, _ := strings.Cut(asset("page.html"), "{{cases}}")
	return Frame{blanks.Replace(head), blanks.Replace(tail), policy}
}

func asset(names ...string) (text string) {
	for _, name := range names {
		data, _ := assets.ReadFile("assets/" + name) // it is embedded
		text += string(data)
	}
	return strings.ReplaceAll(text, "\r\n", "\n") // as a browser does before it checks the hash
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
