package object

import "time"

// readGauges is gauges.Read.
var readGauges func(names ...string) []uint64

// Start must come before the first object. Call it once, from an init function, so that its timers
// belong to no synctest bubble. Programs that have no objects leave it out.
func Start(read func(names ...string) []uint64) {
	readGauges = read
	foreman = time.AfterFunc(time.Hour, addWorker)
	foreman.Stop()
	collector = time.AfterFunc(time.Hour, func() { pace.finish(collectAndDrop()) })
	collector.Stop()
}
