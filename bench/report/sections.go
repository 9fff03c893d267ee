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
	}},
}
