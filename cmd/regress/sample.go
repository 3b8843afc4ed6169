package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/cmd/regress/internal/describe"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
)

func sampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sample TEXTURE --probes P.csv",
		Short:   "Do texture lookups as an API or a GPU would, and print them as CSV",
		Example: "  regress sample builtin:mip-colors --at u=0.5,v=0.5,lod=2.5 --profile nvidia --trace",
		Args:    takes(1, 1),
	}
	flags, described := cmd.Flags(), addSamplerFlags(cmd)
	load := addTextureFlags(cmd)
	probes := flags.String("probes", "", "the lookups, in the CSV `FILE`")
	at := flags.String("at", "", "one `LOOKUP`, such as u=0.5,v=0.5,lod=2")
	state := flags.String("sampler", "", "the sampler state, in the JSON or TOML `FILE` (default: the API's)")
	trace := flags.Bool("trace", false, "print every step of each lookup")
	expect := flags.String("expect", "",
		"compare with a device's answers in the CSV `FILE`, and find the profile that fits")
	tolerance := flags.Float64("tolerance", 0.01, "the `ERROR` that --expect allows")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !(*tolerance >= 0 && *tolerance < 1e30) {
			return errors.New("--tolerance must be a number from 0 up")
		}
		t, err := load(args[0])
		if err != nil {
			return err
		}
		d, err := described.read(*state, t)
		if err != nil {
			return err
		}
		s, err := sampler.Bind(t, d.State, d.Profile)
		if err != nil {
			return files.Error(args[0], err)
		}
		capture := sampler.Capture{Texture: t, State: d.State}
		if capture.Lookups, err = readLookups(*probes, *at, t, d.State); err == nil && *expect != "" {
			capture.Results, err = sampler.ReadResults(*expect, len(capture.Lookups))
		}
		if err != nil {
			return err
		}
		warn(cmd, append(d.Findings, sampler.LintLookups(d.State, d.Profile, capture.Lookups)...))
		if *expect != "" {
			return printFit(cmd, capture, d.Profile, *tolerance)
		}
		return printLookups(cmd, s, capture.Lookups, *trace)
	}
	return cmd
}

func readLookups(path, one string, t *texture.Texture, state sampler.State) ([]sampler.Lookup, error) {
	if (path == "") == (one == "") {
		return nil, errors.New("give either --probes FILE or --at LOOKUP")
	}
	if path != "" {
		return state.ReadProbes(path, t)
	}
	lookup, err := sampler.ParseProbe(one, t)
	return []sampler.Lookup{lookup}, err
}

func printLookups(cmd *cobra.Command, s *sampler.Sampler, lookups []sampler.Lookup, traced bool) error {
	var result struct {
		Results []describe.Result `json:"results"`
		Traces  []describe.Trace  `json:"traces,omitempty"`
	}
	var text strings.Builder
	for i, lookup := range lookups {
		t := s.Trace(lookup)
		result.Results = append(result.Results, describe.NewResult(t))
		if traced {
			result.Traces = append(result.Traces, describe.NewTrace(t))
			fmt.Fprintf(&text, "probe %d\n%v", i+1, result.Traces[i])
		}
	}
	if !traced {
		text.WriteString(describe.CSV(result.Results))
	}
	return conclude(cmd, result, text.String(), true)
}

func printFit(cmd *cobra.Command, capture sampler.Capture, profile sampler.Profile, tolerance float64) error {
	asked, err := capture.Fit(profile, tolerance)
	if err != nil {
		return err
	}
	best, err := capture.BestFit(profile, sampler.Quirks(), tolerance)
	if err != nil {
		return err
	}
	result := describe.NewExpectation(len(capture.Lookups), tolerance, asked, best)
	return conclude(cmd, result, result.String(), result.Pass)
}
