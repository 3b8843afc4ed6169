package suite

import (
	"encoding/json"
	"image"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/store"
)

// goldenTarget returns the target of a test's own goldens.
func goldenTarget(slot store.Slot, rules golden.Rules) target {
	return target{against: Golden, file: slot.Judged(), rules: rules, slot: slot}
}

// A match is a picture's judgement against the stored picture that suits it best.
type match struct {
	Judgement
	status Status
	want   image.Image
	// common is the common golden's judgement, if that passes a picture whose variant has a golden of its own.
	common *Judgement
}

// closest judges got against the target's file, which comes as golden.Load returned it, and then against
// the test's other accepted pictures. It returns the first that passes, or else the one that comes nearest.
func (t target) closest(want image.Image, err error, got image.Image) match {
	best := match{want: want}
	best.Judgement, best.status = t.judge(want, err, got)
	if best.status != Changed || t.against != Golden {
		return best
	}
	for _, file := range t.slot.Goldens()[1:] {
		var next match
		t.file = file
		next.want, err = loadFound(file)
		next.Judgement, next.status = t.judge(next.want, err, got)
		next.Added = true
		if next.status == Passed || next.status == Broken {
			return next
		}
		if next.Margin < best.Margin {
			best = next
		}
	}
	return best
}

// match is closest, and also finds a variant's golden needless if this run may delete it.
func (o *Options) match(t target, want image.Image, err error, got image.Image) match {
	m := t.closest(want, err, got)
	mayDelete := o.Update && m.status == Changed || o.Prune && m.status == Passed
	if mayDelete && t.slot.HasOwn() {
		common := goldenTarget(t.slot.Common(), t.rules)
		want, err := loadFound(common.file)
		if other := common.closest(want, err, got); other.Pass {
			m.common = &other.Judgement
		}
	}
	return m
}

// settle acts on the verdict against a golden: it updates it, or keeps the picture that save
// writes as pending, or clears one that is stale. It reports whether a picture could not be kept.
func (o *Options) settle(m *match, t target, save func(path string) error) (notKept bool) {
	if m.isStale() && o.Update {
		if err := m.update(t.slot, save); err != nil {
			m.Verdict, m.status = golden.Fail(err.Error(), m.Limits), Broken
			return false
		}
	}
	var err error
	if m.isStale() && t.slot.Pending != "" {
		rules, _ := json.Marshal(t.rules) // they are plain numbers, and have been checked
		err = t.slot.Keep(rules, save)
	} else {
		err = t.slot.Clear()
	}
	if err != nil { // the verdict stands, in a read-only checkout too
		m.Warnings = append(m.Warnings, err.Error())
	}
	return m.isStale() && err != nil
}

func (m *match) isStale() bool { return m.status == New || m.status == Changed }

// update makes the picture pass. The scores stay, to say how far the golden has moved.
func (m *match) update(slot store.Slot, save func(path string) error) (err error) {
	if m.common != nil {
		err = m.dropOwn(slot)
	} else if m.File, err = slot.Update(save); err == nil {
		m.Variant, m.Added = variantOf(slot, m.File), false
	}
	if err != nil {
		return err
	}
	if m.status == New {
		m.Problem = "this is its first golden"
	}
	m.status, m.Pass, m.Updated = Updated, true, true
	return nil
}

// dropOwn deletes a variant's needless golden, after which the judgement is the common one's.
func (m *match) dropOwn(slot store.Slot) error {
	if err := slot.DropOwn(); err != nil {
		return err
	}
	m.Judgement, m.common = *m.common, nil
	m.Warnings = append(m.Warnings, "the common golden passes, so "+slot.Own()+" was needless and is now deleted")
	m.trim()
	return nil
}

// variantOf returns the variant whose golden a file is, or nothing for a common one.
func variantOf(slot store.Slot, file string) string {
	if slot.IsOwn(file) {
		return string(slot.Variant)
	}
	return ""
}
