package object

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/services/heap"
	"github.com/rustgo/rustgo/internal/upkeep"
)

// Go's collector sees a few bytes of an object, whatever Rust holds for it. So the pacer starts
// collections by Go's own rule, applied to Rust's memory: when that has grown by GOGC percent of
// what was live. Only growth counts, so a steady heap of any size causes none.

const (
	// objectBytes is about what an object costs Go, mostly outside its heap, until it is dropped.
	objectBytes = 256
	// recordBytes is the part that Go marks even once the object is unreachable.
	recordBytes = 96
	// smallestBase stands for the live memory of a program that has less.
	smallestBase = 32 << 20
	// smallestRoom is the growth that is allowed whatever the settings say.
	smallestRoom = 4 << 20

	// The heaps are measured at most this often. A processor can touch about 10 MB meanwhile.
	lookEvery = int64(time.Millisecond)
	// Measuring takes at most one part in so many of the time. The C library's can be slow.
	lookShare = 50
	// window is how long the heaps must have been smaller for the goal to follow them down.
	window = int64(time.Second)
)

type pacer struct {
	// kept counts the objects whose cleanup was not cancelled, and retired those of them that are gone.
	kept, retired atomic.Int64
	// due is when to measure next.
	due atomic.Int64
	// overdrawn makes those who make objects wait for the collection, which holds gate. A channel
	// would belong to a synctest bubble.
	overdrawn atomic.Bool
	gate      sync.RWMutex

	mu sync.Mutex
	// cost is how long the last measurement took.
	cost int64
	// live is the size that the last collection left, and peak the largest since windowEnd was set.
	live, peak uint64
	windowEnd  int64
	// goal was worked out when the size was planned.
	goal    goal
	planned uint64
	// records is how many objects there were when the last collection began.
	records int64
	// trigger is the size at which the running collection began, or 0.
	trigger uint64
	// keptBefore is kept as the last collection ended. The running one began with retiredBefore,
	// and lets kept reach keptLimit.
	keptBefore, retiredBefore, keptLimit int64
}

var (
	pace pacer
	// collector runs a collection, and then finish.
	collector *time.Timer
)

// made counts a new object, and holds up its maker while garbage is made faster than it is dropped.
func (p *pacer) made() {
	p.kept.Add(1)
	if goruntime.Nanotime() >= p.due.Load() {
		p.look()
	}
	if p.overdrawn.Load() {
		p.gate.RLock()
		defer p.gate.RUnlock()
	}
}

// objects returns how many have a cleanup, or wait to be dropped.
func (p *pacer) objects() int64 {
	retired := p.retired.Load()
	return p.kept.Load() - retired
}

func (p *pacer) size() uint64 { return heap.InUse() + uint64(p.objects())*objectBytes }

// look measures the heaps, and starts a collection if one is due.
func (p *pacer) look() {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, due := goruntime.Nanotime(), p.due.Load()
	if now < due {
		return
	}
	if due == 0 {
		// Objects also grow after they are made.
		upkeep.Add(func(bool) bool { p.look(); return false })
	}
	p.due.Store(now + lookEvery)
	size := p.size()
	// One slow measurement may only mean that this goroutine was not running.
	cost := goruntime.Nanotime() - now
	p.due.Store(now + max(lookEvery, lookShare*min(cost, p.cost)))
	p.cost = cost

	if p.peak = max(p.peak, size); now >= p.windowEnd {
		p.live, p.peak, p.windowEnd = min(p.live, p.peak), size, now+window
	}
	if max(size, p.planned)-min(size, p.planned) >= heap.Step {
		p.plan(size)
		upkeep.Soon()
	}

	isDue := size > p.live+max(p.goal.before, heap.Step)
	if isDue && flushes.Load() != 0 {
		// The growth may be that of young objects, which are not counted yet.
		flushNurseries()
	}

	switch {
	case p.trigger != 0:
		// Once drops have begun they hide the growth, which the number of objects then stands for.
		hidden := p.retired.Load() > p.retiredBefore && p.kept.Load() > p.keptLimit
		if hidden || size > p.trigger+p.goal.during {
			p.overdrawn.Store(true)
		}
	// A synctest bubble's clock would set the collector decades ahead.
	case isDue && p.objects() > 0 && !goruntime.InBubble():
		p.trigger, p.records = size, p.objects()
		kept, share := p.kept.Load(), float64(p.goal.during)/float64(size-p.live)
		p.retiredBefore, p.keptLimit = p.retired.Load(), kept+int64(share*float64(kept-p.keptBefore))
		p.gate.Lock()
		collector.Reset(0)
	}
}

// finish ends a collection.
func (p *pacer) finish(dropped bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	size := p.size()
	// If all was in use, a lull must not bring on the next collection.
	if p.live = size; !dropped {
		p.live = max(p.live, p.trigger)
	}
	p.peak, p.trigger, p.keptBefore = p.live, 0, p.kept.Load()
	p.plan(size)
	p.overdrawn.Store(false)
	p.gate.Unlock()
}

func (p *pacer) plan(size uint64) {
	s := readSettings()
	// Garbage must not raise the goal. The records of live objects count as objectBytes.
	s.marked -= min(s.marked, uint64(max(p.records, p.objects()))*recordBytes)
	p.goal, p.planned = s.goal(p.live), size
}

// A goal is by how much Rust's memory may grow before a collection, and then during it.
type goal struct{ before, during uint64 }

// settings is what Go's collector goes by.
type settings struct {
	// percent is GOGC, or negative if that is off.
	percent int64
	// limit is GOMEMLIMIT, and resident what Go counts towards it.
	limit, resident uint64
	// marked is the live part of Go's heap, which is what a collection costs.
	marked uint64
}

func readSettings() settings {
	values := readGauges(
		"/gc/gogc:percent",
		"/gc/gomemlimit:bytes",
		"/memory/classes/total:bytes",
		"/memory/classes/heap/released:bytes",
		"/gc/heap/live:bytes",
	)
	return settings{percent: int64(values[0]), limit: values[1], resident: values[2] - values[3], marked: values[4]}
}

func (s settings) goal(live uint64) goal {
	// Some of the limit is left for what the heaps keep idle, and for growth between two looks.
	limit := s.limit - s.limit/16
	// A program that does not fit would otherwise do nothing but collect.
	room := max(limit-min(limit, s.resident+live), (live+s.marked)/16)
	base := max(live+s.marked, smallestBase)
	if s.percent >= 0 {
		room = min(room, uint64(min(float64(base)*float64(s.percent)/100, math.MaxInt64/2)))
	}
	room = max(room, smallestRoom)
	// What is made during a collection survives it, so more would raise each goal above the last.
	during := min(room, base) / 4
	return goal{room - during, during}
}
