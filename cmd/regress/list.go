package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

type item struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

type catalogue struct {
	name  string
	items []item
}

func newCatalogue[T any](name string, values []T, describe func(T) item) catalogue {
	c := catalogue{name: name}
	for _, value := range values {
		c.items = append(c.items, describe(value))
	}
	return c
}

func catalogues() []catalogue {
	return []catalogue{
		newCatalogue("engines", pbr.Engines(), func(e pbr.Engine) item { return item{e.Name, e.Summary} }),
		newCatalogue("profiles", sampler.Profiles(), func(p sampler.Profile) item { return item{p.Name, p.Summary} }),
		newCatalogue("quirks", sampler.Quirks(), func(q sampler.Quirk) item {
			return item{q.Name, fmt.Sprintf("%s: %s (%s)", q.Hardware, q.Symptom, q.Source)}
		}),
		newCatalogue("textures", scene.BuiltIns(), func(b scene.BuiltIn) item { return item{b.Name, b.Summary} }),
		newCatalogue("formats", texture.Layouts(), formatItem),
		newCatalogue("faults", scene.Faults(), func(f scene.Fault) item {
			settings := strings.ReplaceAll(strings.Join(f.Settings, ", "), "{}", f.Default)
			return item{f.Name, fmt.Sprintf("%s (%s)", f.Meaning, settings)}
		}),
	}
}

func formatItem(layout texture.Layout) item {
	format, summary := texture.Format{Layout: layout}, "read"
	if format.CanEncode() {
		summary += " and written"
	}
	if format.CanBeSRGB() {
		summary += "; also " + string(layout) + "_srgb"
	}
	return item{string(layout), summary}
}

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [KIND]",
		Short: "List the engines, profiles, quirks, textures and faults, or one kind, such as formats",
		Args:  takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// The list of formats is long, so it is printed only on request.
			chosen := slices.DeleteFunc(catalogues(), func(c catalogue) bool { return c.name == "formats" })
			if len(args) > 0 {
				one, err := enum.Pick(catalogues(), func(c catalogue) string { return c.name }, args[0])
				if err != nil {
					return err
				}
				chosen = []catalogue{one}
			}
			var text strings.Builder
			result, table := map[string][]item{}, tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
			for _, c := range chosen {
				result[c.name] = c.items
				fmt.Fprintf(table, "%s:\n", c.name)
				for _, item := range c.items {
					fmt.Fprintf(table, "  %s\t%s\n", item.Name, item.Summary)
				}
			}
			table.Flush()
			return conclude(cmd, result, text.String(), true)
		},
	}
}
