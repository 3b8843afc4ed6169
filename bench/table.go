//go:build linux

package main

import "fmt"

const rowForm = "%-38s %9s  %-17s %9s %14s %11s  %s\n"

// A unit is that of a row's measurements.
type unit string

const milliseconds, megabytes, million unit = "ms", "MB", "M"

func (u unit) format(x float64) string {
	if x < 100 {
		return fmt.Sprintf("%.1f %s", x, u)
	}
	return fmt.Sprintf("%.0f %s", x, u)
}

// ratio prints a row whose target is a multiple of another measurement.
func (l *lab) ratio(work string, u unit, ours float64, peer string, theirs, most float64) {
	fmt.Printf(rowForm, work, u.format(ours), peer, u.format(theirs), fmt.Sprintf("%.3gx", ours/theirs),
		fmt.Sprintf("<= %gx", most), l.verdict(ours/theirs <= most))
}

// speedUp continues a row, with a target for how many times as fast as a peer the work is.
func (l *lab) speedUp(ours float64, peer string, theirs, least float64) {
	fmt.Printf(rowForm, "", "", peer, milliseconds.format(theirs), fmt.Sprintf("%.3gx as fast", theirs/ours),
		fmt.Sprintf(">= %gx", least), l.verdict(theirs/ours >= least))
}

// aside prints a time beside the peer of the row above, with no target.
func (l *lab) aside(work string, ours, theirs float64) {
	fmt.Printf(rowForm, work, milliseconds.format(ours), "", "", fmt.Sprintf("%.3gx", ours/theirs), "", "")
}

// limit prints a row whose target is absolute.
func (l *lab) limit(work string, u unit, ours, most float64) {
	fmt.Printf(rowForm, work, u.format(ours), "", "", u.format(ours), "<= "+u.format(most), l.verdict(ours <= most))
}

func (l *lab) verdict(met bool) string {
	if met {
		return "ok"
	}
	l.missed = true
	return "MISSED"
}
