package change

import (
	"fmt"

	"github.com/regress/regress/internal/cause"
)

// A prediction is what the shot should show at a sample, premultiplied.
type prediction func(*sample) pixel

// An account is a slip of the whole picture, and how well it takes the golden to the shot.
type account struct {
	name   cause.Name
	detail string
	// freedom ranks accounts by how much they can bend to fit. A freer one has to fit clearly better.
	freedom freedom
	fit
}

type freedom int

const (
	fixed freedom = iota
	oneNumber
	aFewNumbers
	anyCurve
)

// A fit is an account's error, as shares of the difference between the two pictures.
type fit struct {
	left   float64 // where they differ
	broken float64 // where they agreed
}

// cost forgives a little breakage, since a HUD is drawn over a frame and shares none of its bugs.
func (f fit) cost() float64 { return f.left + max(float64(hudDiscount*f.broken), f.broken-hudShare) }

// errorOf sums the error of a prediction. The cap keeps a few wild pixels from deciding.
func errorOf(samples []sample, predict prediction) (sum int) {
	for i := range samples {
		s := &samples[i]
		sum += s.weight * min(max(distance(predict(s), s.shot.shown())-1, 0), errorCap)
	}
	return sum
}

func unchanged(s *sample) pixel { return s.golden.shown() }

// judge returns a function that fits predictions to the survey.
func (s *survey) judge() func(prediction) fit {
	difference := errorOf(s.changed, unchanged)
	rounded := errorOf(s.kept, unchanged)
	return func(predict prediction) fit {
		broken := max(errorOf(s.kept, predict)-rounded, 0)
		return fit{share(errorOf(s.changed, predict), difference), share(broken, difference)}
	}
}

// simplest returns the account that fits best, unless a less free one fits nearly as well. Of equals, the first wins.
func simplest(accounts []account) (best account, found bool) {
	for level := fixed; level <= anyCurve; level++ {
		for _, a := range accounts {
			if a.freedom != level || a.left > mostLeft || a.broken > mostBroken {
				continue
			}
			cost := a.cost() + tie
			if found && a.freedom > best.freedom {
				cost = float64(a.cost()*clearlyBetter) + negligible
			}
			if !found || cost < best.cost() {
				best, found = a, true
			}
		}
	}
	return best, found
}

// wholeSlip looks for one thing that was done to the whole picture. Unless the pair is known to have failed, it
// has to be more than a driver might do.
func (p *pair) wholeSlip(failed bool) (Cause, bool) {
	s := p.survey()
	if found, ok := s.blank(); ok {
		return found, true
	}
	if weightOf(s.changed) < min(fewestChanged, area(p.golden.bounds())/4) || len(s.changed) == 0 {
		return Cause{}, false
	}
	accounts := append(s.flips(), s.withoutBackdrop().recolourings(failed)...)
	if best, ok := simplest(accounts); !ok || best.left > settled {
		accounts = append(accounts, s.moves()...)
	}
	trace(s, accounts)
	best, ok := simplest(accounts)
	if !ok {
		return Cause{}, false
	}
	evidence := fmt.Sprintf("doing that to the golden removes %.0f%% of the difference", 100*(1-best.left))
	if best.broken > negligible*10 {
		evidence += ", though a part of the picture is as it was"
	}
	return Cause{Name: best.name, Detail: best.detail, Evidence: evidence}, true
}
