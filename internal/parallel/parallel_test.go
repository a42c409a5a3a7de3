package parallel_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"basislab/internal/parallel"
)

func TestNestedLoopsMakeEachCallOnceWithinTheirThreads(t *testing.T) {
	for _, threads := range []int{0, 1, 2, 5} {
		ctx := parallel.WithThreads(t.Context(), threads)
		var calls [7][30]atomic.Int32
		var busy atomic.Int32
		parallel.Each(ctx, len(calls), func(i int) {
			parallel.Each(ctx, len(calls[i]), func(j int) {
				if now := busy.Add(1); int(now) > max(threads, 1) {
					t.Errorf("%d calls at once on %d threads", now, threads)
				}
				runtime.Gosched()
				calls[i][j].Add(1)
				busy.Add(-1)
			})
		})
		for i := range calls {
			for j := range calls[i] {
				if got := calls[i][j].Load(); got != 1 {
					t.Fatalf("call %d, %d was made %d times", i, j, got)
				}
			}
		}
	}
}

func TestAHelpersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if p := fmt.Sprint(recover()); !strings.Contains(p, "broken") {
			t.Errorf("recovered %s", p)
		}
	}()
	var both sync.WaitGroup
	both.Add(2)
	parallel.Each(parallel.WithThreads(t.Context(), 2), 2, func(i int) {
		both.Done()
		if both.Wait(); i == 1 {
			panic("broken")
		}
	})
}
