package lab

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"sync"

	"basislab/experiments"
	"basislab/internal/memory"
)

// Plan says what a fit would make of a dataset, as d reads it, without fitting. d must be the workspace's.
func (l *Lab) Plan(ctx context.Context, w Workspace, d Dataset, spec experiments.Spec) (experiments.Plan, error) {
	key := planKeyOf(d, spec)
	if plan, ok := l.plans.find(key); ok {
		return plan, nil
	}
	t, err := l.table(ctx, w, d.ID, d.Reading)
	if err != nil {
		return experiments.Plan{}, err
	}
	const bytesPerCell = 2 * 8 // A cell is held as its column's value, and in the matrix of inputs.
	if err := memory.Reserve(ctx, bytesPerCell*cellsOf(d)); err != nil {
		return experiments.Plan{}, err
	}
	plan, err := experiments.Preview(t, spec)
	if err != nil {
		return experiments.Plan{}, err
	}
	l.plans.keep(key, plan)
	return plan, nil
}

// quickPlanCells is the size up to which a table is read and planned for in about a twentieth of a second.
const quickPlanCells = 100_000

// PlanIsQuick reports whether [Lab.Plan] will answer soon enough for a page to wait for it.
func (l *Lab) PlanIsQuick(d Dataset, spec experiments.Spec) bool {
	_, known := l.plans.find(planKeyOf(d, spec))
	return known || cellsOf(d) <= quickPlanCells
}

func cellsOf(d Dataset) int { return d.Rows * len(d.Profile.Columns) }

// planKey stands for all that decides a plan. A dataset's file never changes, so its ID stands for that.
type planKey [sha256.Size]byte

func planKeyOf(d Dataset, spec experiments.Spec) planKey {
	encoded, _ := json.Marshal([]any{d.ID, d.Reading, spec}) // These types always encode.
	return sha256.Sum256(encoded)
}

// planCache spares the data check, which is redrawn at each change, from searching a table again for groups and time.
type planCache struct {
	mutex sync.Mutex
	plans map[planKey]experiments.Plan
}

func (c *planCache) find(key planKey) (experiments.Plan, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	plan, ok := c.plans[key]
	return plan, ok
}

// keep starts afresh when the cache is full, which costs each open page one more search.
func (c *planCache) keep(key planKey, plan experiments.Plan) {
	const capacity = 1000 // A plan is a few sentences, so these take under a megabyte.
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.plans == nil || len(c.plans) == capacity {
		c.plans = map[planKey]experiments.Plan{}
	}
	c.plans[key] = plan
}
