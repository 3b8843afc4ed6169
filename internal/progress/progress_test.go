package progress

import (
	"context"
	"errors"
	"io"
	"testing"
)

func TestAMeterShowsTheOuterTask(t *testing.T) {
	var m Meter
	ctx := m.Attach(t.Context())
	Begin(ctx, "first", 9).Advance(9)
	Begin(ctx, "second", 5).Advance(2)
	Begin(ctx, "part of the second", 3).Advance(1)
	Begin(t.Context(), "unwatched", 1).Advance(1)
	if name, done, total := m.Read(); name != "second" || done != 2 || total != 5 {
		t.Errorf("it reads %s, %d of %d", name, done, total)
	}
}

func TestAwaitEndsWithTheWorkOrItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if n, err := Await(ctx, "quick", func() (int, error) { return 7, io.EOF }); n != 7 || err != io.EOF {
		t.Errorf("got %d, %v", n, err)
	}
	_, err := Await(ctx, "stuck", func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
