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

	"github.com/regress/regress/internal/plaintext"
)

//go:embed assets
var assets embed.FS

// A Frame is a page without its cases, which go between the head and the tail.
type Frame struct {
	Head, Tail string
	Policy     string // the content security policy, which the head states too
}

// Static returns the frame of a page that holds all its cases. The plain text is seen where scripts may not run.
func Static(headline, plain string, warnings []string) Frame {
	return newFrame(headline, plain, warnings, "marks.js", "'none'")
}

// Served returns the frame of a page that asks its server for the cases, and has them decided there.
func Served() Frame { return newFrame("review", "", nil, "review.js", "'self'") }

// scripts are joined in this order, and a desk follows them. They share one scope.
var scripts = []string{
	"dom.js", "format.js", // helpers
	"picture.js", "heat.js", "exhibit.js", // decoding
	"camera.js", "gestures.js", "layout.js", "painter.js", "readout.js", "viewer.js", // the pictures
	"cause.js", "details.js", // the words round them
	"list.js", "address.js", "keys.js", "app.js",
}

func newFrame(headline, plain string, warnings []string, desk, connect string) Frame {
	style, script := asset("page.css", "case.css", "phone.css"), asset(scripts...)+asset(desk)
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; connect-src " + connect +
		"; style-src " + hashSource(style) + "; script-src " + hashSource(script)
	var items strings.Builder
	for _, warning := range warnings {
		items.WriteString("<li>" + html.EscapeString(plaintext.OneLine(warning)) + "</li>")
	}
	blanks := strings.NewReplacer(
		"{{policy}}", policy,
		"{{style}}", style,
		"{{script}}", script,
		"{{headline}}", html.EscapeString(headline),
		"{{warnings}}", items.String(),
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
