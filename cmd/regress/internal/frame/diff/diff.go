package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

// A Change is one property of a texture or a target that differs.
type Change struct {
	Texture  string `json:"texture"`
	Target   bool   `json:"target"`
	Property string `json:"property"`
	Golden   string `json:"golden"`
	Actual   string `json:"actual"`
}

func (c Change) String() string {
	return fmt.Sprintf("changed: %s%s: %s was %s, and is %s\n", when(c.Target, "target "), c.Texture, c.Property,
		c.Golden, c.Actual)
}

// pairings are tried in order, each on what the earlier ones left. An empty key pairs with nothing.
var pairings = []func(entry) string{
	func(e entry) string { return when(e.label != "" && e.uniform != "", e.label+" ("+e.uniform+")") },
	func(e entry) string { return e.label },
	func(e entry) string { return e.uniform },
	func(e entry) string { return e.slot },
}

// A group is the entries that go by one name.
type group struct {
	name   string
	target bool
}

func groups(entries []entry, key func(entry) string) (order []group, members map[group][]entry) {
	members = map[group][]entry{}
	for _, e := range entries {
		g := group{key(e), e.target}
		if g.name == "" {
			continue
		}
		if members[g] == nil {
			order = append(order, g)
		}
		members[g] = append(members[g], e)
	}
	return order, members
}

// Compare returns what changed, in the order in which the actual capture first uses it.
func Compare(golden, actual *Inventory) []Change {
	changes := []Change{}
	before, after := slices.Clone(golden.entries), slices.Clone(actual.entries)
	for _, key := range pairings {
		_, was := groups(before, key)
		order, is := groups(after, key)
		for _, g := range order {
			if was[g] != nil {
				changes = append(changes, compare(g, was[g], is[g])...)
			}
		}
		paired := func(e entry) bool {
			g := group{key(e), e.target}
			return was[g] != nil && is[g] != nil
		}
		before, after = slices.DeleteFunc(before, paired), slices.DeleteFunc(after, paired)
	}
	changes = append(changes, unpaired(after, "unused", "used")...)
	return append(changes, unpaired(before, "used", "unused")...)
}

func unpaired(entries []entry, golden, actual string) (changes []Change) {
	order, _ := groups(entries, func(e entry) string { return cmp.Or(e.label, e.uniform, e.slot) })
	for _, g := range order {
		changes = append(changes, Change{frame.Printable(g.name), g.target, "it", golden, actual})
	}
	return changes
}

func compare(g group, before, after []entry) (changes []Change) {
	// Several textures may go by one name. Those that are in both captures would hide the one that changed.
	was, is := describe(before), describe(after)
	onlyWas, onlyIs := without(was, is), without(is, was)
	if len(onlyWas) == 0 && len(onlyIs) == 0 {
		return nil
	}
	if len(onlyWas) > 0 && len(onlyIs) > 0 {
		was, is = onlyWas, onlyIs
	} else if len(onlyIs) > 0 {
		was, is = nearest(was, onlyIs), onlyIs
	} else {
		was, is = onlyWas, nearest(is, onlyWas)
	}
	for i, p := range properties {
		golden, actual := values(was, i), values(is, i)
		if len(golden) > 0 && len(actual) > 0 && !slices.Equal(golden, actual) {
			changes = append(changes, Change{frame.Printable(g.name), g.target, p.name, list(golden), list(actual)})
		}
	}
	return changes
}

// A description has the value of each property.
type description []string

func describe(entries []entry) (all []description) {
	for _, e := range entries {
		d := make(description, len(properties))
		for i, p := range properties {
			d[i] = p.value(e)
		}
		all = append(all, d)
	}
	return all
}

func without(all, others []description) (rest []description) {
	known := map[string]bool{}
	for _, d := range others {
		known[strings.Join(d, "\n")] = true
	}
	for _, d := range all {
		if !known[strings.Join(d, "\n")] {
			rest = append(rest, d)
		}
	}
	return rest
}

// nearest returns the candidate that is most like each of the first few descriptions.
func nearest(candidates, to []description) (found []description) {
	const most = 64
	for _, d := range to[:min(len(to), most)] {
		distance := func(c description) (n int) {
			for i := range c {
				if c[i] != d[i] {
					n++
				}
			}
			return n
		}
		nearer := func(a, b description) int { return distance(a) - distance(b) }
		found = append(found, slices.MinFunc(candidates, nearer))
	}
	return found
}

func values(descriptions []description, property int) (distinct []string) {
	for _, d := range descriptions {
		if d[property] != "" {
			distinct = append(distinct, d[property])
		}
	}
	slices.Sort(distinct)
	return slices.Compact(distinct)
}

func list(values []string) string {
	const most = 4
	first := strings.Join(values[:min(len(values), most)], " or ")
	return frame.Printable(first) + when(len(values) > most, " or others")
}
