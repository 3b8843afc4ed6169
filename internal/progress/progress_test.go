package progress

import (
	"context"
	"errors"
	"io"
	"testing"
)

func TestAMeterShowsTheLastTask(t *testing.T) {
	var m Meter
	ctx := m.Attach(t.Context())
	first, second := Begin(ctx, "first", 9), Begin(ctx, "second", 5)
	first.Advance(1)
	second.Advance(2)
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
