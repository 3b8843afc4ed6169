package exr

import (
	"slices"
	"strings"
)

type dwaScheme int

const (
	plainScheme dwaScheme = iota
	lossyScheme
	runsScheme
)

// A dwaRule gives a scheme to the channels of one name and type, in any layer.
type dwaRule struct {
	name    string
	anyCase bool
	sample  sampleType
	scheme  dwaScheme
	primary int // 1 to 3 for red, green and blue; otherwise 0
}

const maxRules = 256 // OpenEXR writes up to 15

// A dwaPlan sorts the channels by scheme, in the order of their data.
type dwaPlan struct {
	plain, runs []*channel
	lossy       [][]*channel // red, green and blue together as Y'CbCr, or one alone
}

// planDWA reads a chunk's rules and applies them.
func planDWA(r *reader, version uint64, channels []channel) (plan dwaPlan, err error) {
	ruleFor := impliedRule
	if version == 2 {
		if ruleFor, err = readRules(r); err != nil {
			return plan, err
		}
	}
	var (
		lossy   []*channel
		layers  []string
		triples = map[string]*[3]*channel{}
	)
	for i := range channels {
		c := &channels[i]
		if triples[c.layer] == nil {
			layers = append(layers, c.layer)
			triples[c.layer] = new([3]*channel)
		}
		switch rule := ruleFor(c); {
		case rule.scheme == plainScheme:
			plan.plain = append(plan.plain, c)
		case rule.scheme == runsScheme:
			plan.runs = append(plan.runs, c)
		case rule.scheme == lossyScheme && c.sample != uintSample:
			lossy = append(lossy, c)
			if rule.primary > 0 {
				triples[c.layer][rule.primary-1] = c
			}
		default:
			return plan, errCorrupt
		}
	}
	complete := func(layer string) bool { return !slices.Contains(triples[layer][:], nil) }
	for _, layer := range layers {
		if complete(layer) {
			plan.lossy = append(plan.lossy, triples[layer][:])
		}
	}
	for i, c := range lossy {
		if !complete(c.layer) || !slices.Contains(triples[c.layer][:], c) {
			plan.lossy = append(plan.lossy, lossy[i:i+1])
		}
	}
	return plan, nil
}

// readRules returns a function that finds the last rule to match a channel.
func readRules(chunk *reader) (func(*channel) dwaRule, error) {
	r := reader{rest: chunk.bytes(chunk.uint16() - 2)}
	var rules []dwaRule
	for len(r.rest) > 0 {
		name, flags, sample := r.name(), int(r.byte()), sampleType(r.byte())
		rule := dwaRule{string(name), flags&1 != 0, sample, dwaScheme(flags >> 2 & 3), flags >> 4}
		if rule.primary > 3 || len(rules) == maxRules {
			return nil, errCorrupt
		}
		rules = append(rules, rule)
	}
	if chunk.short || r.short {
		return nil, errTruncated
	}
	return func(c *channel) dwaRule {
		for _, rule := range slices.Backward(rules) {
			named := rule.name == c.name || rule.anyCase && strings.EqualFold(rule.name, c.name)
			if named && rule.sample == c.sample {
				return rule
			}
		}
		return dwaRule{}
	}, nil
}

// impliedRule is for chunks older than version 2, which carry no rules.
func impliedRule(c *channel) dwaRule {
	switch {
	case c.is("a"):
		return dwaRule{scheme: runsScheme}
	case c.sample == uintSample:
		return dwaRule{}
	case c.is("r", "red"):
		return dwaRule{scheme: lossyScheme, primary: 1}
	case c.is("g", "grn", "green"):
		return dwaRule{scheme: lossyScheme, primary: 2}
	case c.is("b", "blu", "blue"):
		return dwaRule{scheme: lossyScheme, primary: 3}
	case c.is("y", "by", "ry"):
		return dwaRule{scheme: lossyScheme}
	}
	return dwaRule{}
}
