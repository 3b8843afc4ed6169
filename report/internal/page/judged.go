package page

import (
	"slices"

	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/suite"
)

// asJudged returns the pictures as their verdicts saw them: as light if they
// are packed, and in the layer that failed. The actual picture follows the first verdict.
func (s Sources) asJudged(judgements []suite.Judgement) Sources {
	actual := s.Actual.Picture
	s.Stored = slices.Clone(s.Stored)
	for i, j := range judgements {
		want, got := s.Stored[i].Picture, actual
		switch {
		case want != nil && got != nil:
			want, got = picture.Judged(want, got, j.Layer, j.Packing)
		case want != nil:
			want = picture.Unpacked(want, j.Packing)
		case got != nil:
			got = picture.Unpacked(got, j.Packing)
		}
		s.Stored[i].Picture = want
		if i == 0 {
			s.Actual.Picture = got
		}
	}
	return s
}
