package parallel_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"basislab/internal/parallel"
)

func TestNestedLoopsMakeEachCallOnceWithinTheirThreads(t *testing.T) {
	const outer, inner = 7, 30
	for _, threads := range []int{0, 1, 2, 5} {
		ctx := parallel.WithThreads(t.Context(), threads)
		var calls [outer * inner]atomic.Int32
		var busy atomic.Int32
		parallel.Each(ctx, outer, func(i int) {
			parallel.Each(ctx, inner, func(j int) {
				atOnce := int(busy.Add(1))
				if atOnce > max(threads, 1) {
					t.Errorf("%d calls at once on %d threads", atOnce, threads)
				}
				runtime.Gosched()
				calls[i*inner+j].Add(1)
				busy.Add(-1)
			})
		})
		for i := range calls {
			if calls[i].Load() != 1 {
				t.Fatalf("call %d was made %d times", i, calls[i].Load())
			}
		}
	}
}

func TestWithoutALimiterALoopRunsInOrder(t *testing.T) {
	var order []int
	parallel.Each(t.Context(), 4, func(i int) { order = append(order, i) })
	if !slices.Equal(order, []int{0, 1, 2, 3}) {
		t.Errorf("the calls were %v", order)
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		p := fmt.Sprint(recover())
		if !strings.Contains(p, "broken") {
			t.Errorf("recovered %s", p)
		}
	}()
	var both sync.WaitGroup
	both.Add(2)
	parallel.Each(parallel.WithThreads(t.Context(), 2), 2, func(i int) {
		both.Done()
		both.Wait() // Neither call ends before both have begun, so a worker makes the second.
		if i == 1 {
			panic("broken")
		}
	})
}
