package main

// A section is the figures from one package's benchmarks.
type section struct {
	title, folder string
	// slow runs each binary only once.
	slow bool
	rows []row
}

var sections = []section{
	{title: "Calls", folder: "calls", rows: []row{
		{label: "direct, `add(u64, u64)`, against a Go call", ours: "Add/direct", peer: "Add/go", target: 1.1, chart: "rustgo, direct"},
		{label: "direct with a frame and a callee, against the same in Go", ours: "Add/directCallee", peer: "Add/goCallee", target: 2.1},
		{label: "the same, against a Go call with no callee", ours: "Add/directCallee", peer: "Add/go", target: 2.1, chart: "rustgo, direct with a callee"},
		{label: "switched (can panic), against a Go call", ours: "Add/switched", peer: "Add/go", target: 2.4, chart: "rustgo, switched"},
		{label: "switched and may be long, against a Go call", ours: "Add/adaptive", peer: "Add/go", target: 2.4, chart: "rustgo, switched and may be long"},
		{label: "16 bytes to an export that also takes 100 MB, against a Go call", ours: "SixteenBytes/rustgo", peer: "SixteenBytes/go", target: 3.5},
		{label: "blocking, against a Go call", ours: "Add/blocking", peer: "Add/go", target: none, chart: "rustgo, blocking"},
		{label: "cgo, against a Go call", ours: "Add/cgo", peer: "Add/go", target: none, chart: "cgo"},
		{label: "purego, against a Go call", ours: "Add/purego", peer: "Add/go", target: none, chart: "purego"},
		{label: "blocking, against cgo", ours: "Add/blocking", peer: "Add/cgo", target: 0.8},
		{label: "a callback, against cgo's", ours: "Callback/rustgo", peer: "Callback/cgo", target: 0.5},
		{label: "buffers on the stack", compare: alone, ours: "StackBuffer/rustgo", unit: "allocs/op"},
		{label: "a Go call on each of two cores, against one", ours: "AddOnTwoCores/go", peer: "Add/go", target: none},
		{label: "direct on each of two cores, against one", ours: "AddOnTwoCores/direct", peer: "Add/direct", target: none},
		{label: "switched on each of two cores, against one", ours: "AddOnTwoCores/adaptive", peer: "Add/adaptive", target: none},
		{label: "`runtime.GC()` beside 200 ms calls, less the same with cgo", compare: difference, ours: "Collector/rustgo", peer: "Collector/cgo", target: 10},
		{label: "`ScalarBaseMult`, speed against filippo.io/edwards25519", compare: speed, ours: "ScalarBaseMult/rustgo", peer: "ScalarBaseMult/filippo", target: 1, chart: "ScalarBaseMult / filippo.io"},
		{label: "`ScalarBaseMult`, speed against the same crate through cgo", compare: speed, ours: "ScalarBaseMult/rustgo", peer: "ScalarBaseMult/cgo", target: 1},
		{label: "each of 100,000 goroutines, after a Go call", compare: alone, ours: "IdleGoroutines/go", unit: "KiB", target: none},
		{label: "the same, after a switched call", compare: alone, ours: "IdleGoroutines/switched", unit: "KiB", target: none},
		{label: "the same, after a blocking call", compare: alone, ours: "IdleGoroutines/blocking", unit: "KiB", target: none},
	}},
	{title: "Start-up", folder: "startup", slow: true, rows: []row{
		{label: "a program that imports the regex example, less an empty one", compare: difference, ours: "Program/imported", peer: "Program/bare", target: 1},
		{label: "one that also compiles and matches a pattern", compare: difference, ours: "Program/called", peer: "Program/bare", target: none},
	}},
	{title: "Objects and values", folder: "types", rows: []row{
		{label: "a `&self` method, against a cgo call", ours: "Method/rustgo", peer: "Method/cgo", target: 0.55},
		{label: "the same while two cores share the object", ours: "MethodOnTwoCores/rustgo", peer: "MethodOnTwoCores/cgo", target: 1},
		{label: "a bare `sync.RWMutex` shared in that way", ours: "MethodOnTwoCores/rwmutex", peer: "MethodOnTwoCores/cgo", target: none},
		{label: "a `&mut self` method, against a cgo call", ours: "Method/exclusive", peer: "Method/cgo", target: none},
		{label: "a `String` result, against a cgo call", ours: "Value/string", peer: "Method/cgo", target: none},
		{label: "a struct with a string, there and back, against a cgo call", ours: "Value/struct", peer: "Method/cgo", target: none},
		{label: "a `&[&str]` argument", compare: alone, ours: "Value/borrowed", unit: "allocs/op"},
		{label: "a `String` result", compare: alone, ours: "Value/string", unit: "allocs/op", target: 1},
		{label: "a `Vec<u8>` result", compare: alone, ours: "Value/bytes", unit: "allocs/op", target: 1},
		{label: "a `Vec<String>` of 1,000", compare: alone, ours: "Value/strings", unit: "allocs/op", target: 3},
	}},
}
