package main

// A section is the figures from one package's benchmarks.
type section struct {
	// Without a title, its rows go on with the table before.
	title, folder string
	// only, if set, is the pattern of the benchmarks to run.
	only string
	// runs, if set, replaces the layouts and rounds: that many layouts, each timed once for 100 ms.
	runs int
	// repeats times each of those that often, for work that a busy neighbour disturbs most.
	repeats int
	// tags are its build tags.
	tags string
	rows []row
}

var sections = []section{
	{title: "Everyday signatures, against the same in Go", folder: "everyday", only: "Lookup|Loop|Result|Text|Struct|^BenchmarkGetter|Setter|New|Callback", rows: []row{
		{label: "`table[index]`, which can panic", ours: "Lookup/rustgo", peer: "Lookup/go", target: 1.3},
		{label: "a loop over 16 bytes", ours: "Loop/rustgo", peer: "Loop/go", target: 1.2},
		{label: "a `Result<u64, String>` that is `Ok`", ours: "Result/rustgo", peer: "Result/go", target: 2.5},
		{label: "a 19-byte `&str` result, against `strings.Clone`", ours: "Text/borrowed", peer: "Text/go", target: 1.4},
		{label: "a 19-byte `String` result, against `strings.Clone`", ours: "Text/owned", peer: "Text/go", target: 1.4},
		{label: "a struct with a string, there and back, against cloning the string", ours: "Struct/rustgo", peer: "Struct/go", target: 2},
		{label: "a callback, in a loop of a million", ours: "Callback/rustgo", peer: "Callback/go", target: 10},
		{label: "`New` and `Close`, against allocating the same", ours: "New/rustgo", peer: "New/go", target: 3},
		{label: "a `&mut self` method, against Go with a mutex", ours: "Setter/rustgo", peer: "Setter/go", target: 1.3},
		{label: "a `&self` getter", ours: "Getter/rustgo", peer: "Getter/go", target: 3},
		{label: "a method of an object that borrows, against that `&mut self` method", ours: "Setter/borrower", peer: "Setter/rustgo", target: 1.5},
		{label: "a method of an object that is not `Send`, against the same", ours: "Setter/notSend", peer: "Setter/rustgo", target: 1.5},
		{label: "the same when both methods parse a string", ours: "ParsingSetter/notSend", peer: "ParsingSetter/rustgo", target: 1.5},
	}},
	{folder: "everyday", only: "SharedGetter", runs: 5, repeats: 5, rows: []row{
		{label: "that getter on two cores that share the object, against one core", ours: "SharedGetter/twoCores", peer: "SharedGetter/oneCore", target: 1},
		{label: "the same, against two cores with an object each", ours: "SharedGetter/twoCores", peer: "SharedGetter/twoObjects", target: none},
		{label: "a getter in Go on two cores, against one", ours: "SharedGetter/goTwoCores", peer: "SharedGetter/goOneCore", target: none},
	}},
	{folder: "examples/regex", only: "Sentence/./rustgo|Sentence/./native", runs: 3, repeats: 5, rows: []row{
		{label: "the regex example on one short line, speed against native Rust", compare: speed, ours: "Sentence/*/rustgo", peer: "Sentence/*/native", target: 0.8},
	}},
	{title: "Calls", folder: "calls", only: "Add$|Sixteen|StackBuffer|Callback|ScalarBaseMult", rows: []row{
		{label: "direct, `add(u64, u64)`, against a Go call", ours: "Add/direct", peer: "Add/go", target: 1.1, chart: "rustgo, direct"},
		{label: "the same, against a Go call through a func value", ours: "Add/direct", peer: "Add/goFuncValue", target: none},
		{label: "direct with a frame and a callee, against the same in Go", ours: "Add/directCallee", peer: "Add/goCallee", target: 2.1},
		{label: "the same, against a Go call with no callee", ours: "Add/directCallee", peer: "Add/go", target: 2.1, chart: "rustgo, direct with a callee"},
		{label: "an add that can panic, against a Go call", ours: "Add/canPanic", peer: "Add/go", target: 2.4, chart: "rustgo, can panic"},
		{label: "switched and may be long, against a Go call", ours: "Add/mayLoop", peer: "Add/go", target: 2.4, chart: "rustgo, switched"},
		{label: "the same, when the stub holds a copy", ours: "Add/mayLoopCopied", peer: "Add/go", target: 2.4},
		{label: "16 bytes to an export that also takes 100 MB, against a Go call", ours: "SixteenBytes/rustgo", peer: "SixteenBytes/go", target: 3.5},
		{label: "blocking, against a Go call", ours: "Add/blocking", peer: "Add/go", target: none, chart: "rustgo, blocking"},
		{label: "cgo, against a Go call", ours: "Add/cgo", peer: "Add/go", target: none, chart: "cgo"},
		{label: "purego, against a Go call", ours: "Add/purego", peer: "Add/go", target: none, chart: "purego"},
		{label: "blocking, against cgo", ours: "Add/blocking", peer: "Add/cgo", target: 0.8},
		{label: "a callback, against cgo's", ours: "Callback/rustgo", peer: "Callback/cgo", target: 0.5},
		{label: "buffers on the stack", compare: alone, ours: "StackBuffer/rustgo", unit: "allocs/op"},
		{label: "`ScalarBaseMult`, speed against filippo.io/edwards25519", compare: speed, ours: "ScalarBaseMult/rustgo", peer: "ScalarBaseMult/filippo", target: 1, chart: "ScalarBaseMult / filippo.io"},
		{label: "`ScalarBaseMult`, speed against the same crate through cgo", compare: speed, ours: "ScalarBaseMult/rustgo", peer: "ScalarBaseMult/cgo", target: 1},
	}},
	{title: "Calls on two cores", folder: "calls", only: "Add/^(go|direct|mayLoop)$", runs: 5, rows: []row{
		{label: "a Go call on each of two cores, against one", ours: "AddOnTwoCores/go", peer: "Add/go", target: none},
		{label: "direct on each of two cores, against one", ours: "AddOnTwoCores/direct", peer: "Add/direct", target: none},
		{label: "switched on each of two cores, against one", ours: "AddOnTwoCores/mayLoop", peer: "Add/mayLoop", target: none},
	}},
	{title: "The collector, and memory", folder: "calls", only: "Collector|Timer|IdleGoroutines", runs: 3, rows: []row{
		{label: "`runtime.GC()` beside 200 ms calls, less the same with cgo", compare: difference, ours: "Collector/rustgo", peer: "Collector/cgo", target: 10},
		{label: "`runtime.GC()` beside an export's first call, which is endless, less the same beside a Go loop", compare: difference, ours: "CollectorBesideANewCall/first", peer: "CollectorBesideANewCall/go", target: 10},
		{label: "the same, after a million quick calls", compare: difference, ours: "CollectorBesideANewCall/millionth", peer: "CollectorBesideANewCall/go", target: 10},
		{label: "a timer ends an endless call, with `GOMAXPROCS=1`: the longest of 20", compare: alone, ours: "TimerOnOneProcessor/rustgo", unit: "ms", target: 50},
		{label: "the same for a Go loop", compare: alone, ours: "TimerOnOneProcessor/go", unit: "ms", target: none},
		{label: "each of 100,000 goroutines, after a Go call", compare: alone, ours: "IdleGoroutines/go", unit: "KiB", target: none},
		{label: "the same, after a switched call", compare: alone, ours: "IdleGoroutines/switched", unit: "KiB", target: none},
		{label: "the same, after a blocking call", compare: alone, ours: "IdleGoroutines/blocking", unit: "KiB", target: none},
	}},
	{title: "Start-up", folder: "startup", runs: 3, rows: []row{
		{label: "a program that imports the regex example, less an empty one", compare: difference, ours: "Program/imported", peer: "Program/bare", target: 1},
		{label: "one that also compiles and matches a pattern", compare: difference, ours: "Program/called", peer: "Program/bare", target: none},
	}},
	{title: "Objects and values", folder: "types", only: "Method$|Value|Callback|Item|Document", rows: []row{
		{label: "a `&self` method, against a cgo call", ours: "Method/rustgo", peer: "Method/cgo", target: 0.55},
		{label: "a `&mut self` method, against a cgo call", ours: "Method/exclusive", peer: "Method/cgo", target: none},
		{label: "a `String` result, against a cgo call", ours: "Value/string", peer: "Method/cgo", target: none},
		{label: "a struct with a string, there and back, against a cgo call", ours: "Value/struct", peer: "Method/cgo", target: none},
		{label: "an item of an iterator, against a callback", ours: "Item", peer: "Callback", target: 1},
		{label: "a trait's method, against a callback", ours: "TraitMethod", peer: "Callback", target: 1},
		{label: "an item that is a number", compare: alone, ours: "Item", unit: "allocs/op"},
		{label: "a trait's method that takes and returns a number", compare: alone, ours: "TraitMethod", unit: "allocs/op"},
		{label: "1 KB of `map[string]any`, there and back, speed against JSON text", compare: speed, ours: "Document/any", peer: "Document/text", target: 2},
		{label: "a `&[&str]` argument", compare: alone, ours: "Value/borrowed", unit: "allocs/op"},
		{label: "a `String` result", compare: alone, ours: "Value/string", unit: "allocs/op", target: 1},
		{label: "a `Vec<u8>` result", compare: alone, ours: "Value/bytes", unit: "allocs/op", target: 1},
		{label: "a `Vec<String>` of 1,000", compare: alone, ours: "Value/strings", unit: "allocs/op", target: 3},
	}},
	{title: "An object on two cores", folder: "types", only: "MethodOnTwoCores", runs: 5, rows: []row{
		{label: "a `&self` method of a shared object, against a cgo call", ours: "MethodOnTwoCores/rustgo", peer: "MethodOnTwoCores/cgo", target: 1},
		{label: "a bare `sync.RWMutex` shared in that way", ours: "MethodOnTwoCores/rwmutex", peer: "MethodOnTwoCores/cgo", target: none},
	}},
	{title: "Waiting", folder: "waits", runs: 3, rows: []row{
		{label: "25,000 waiters, half of them with a time limit", compare: alone, ours: "Crowd", unit: "threads", target: 50},
		{label: "each `notify_one` among them", compare: alone, ours: "Crowd", unit: "wake-ups", target: 2},
		{label: "a round trip between two goroutines by `Condvar`, against `sync.Cond`", ours: "PingPong/rustgo", peer: "PingPong/go", target: none},
		{label: "the same, with time limits", ours: "PingPong/timed", peer: "PingPong/go", target: none},
		{label: "the same, when the waker has a buffer on its stack", ours: "PingPong/stackBuffer", peer: "PingPong/go", target: none},
	}},
	{title: "Async calls", folder: "futures", only: "Ready|Cancel", rows: []row{
		{label: "an `async fn` that is ready at once, against a cgo call", ours: "Ready/rustgo", peer: "Ready/cgo", target: 1},
		{label: "the same as a `&self` method", ours: "Ready/method", peer: "Ready/cgo", target: none},
		{label: "an `async fn` that is ready at once", compare: alone, ours: "Ready/rustgo", unit: "allocs/op", target: 1},
		{label: "from `cancel()` to the call's return, against a Go `select`", ours: "Cancel/rustgo", peer: "Cancel/go", target: 2},
	}},
	{folder: "futures", only: "Pending", runs: 3, rows: []row{
		{label: "100,000 pending calls", compare: alone, ours: "Pending", unit: "threads", target: 50},
		{label: "each of them, beyond a goroutine in a `select`", compare: alone, ours: "Pending", unit: "KiB", target: 2},
		{label: "the processor time that they take in a second", compare: alone, ours: "Pending", unit: "ms", target: 1},
	}},
	{title: "A TCP echo server on Tokio", folder: "network", runs: 3, rows: []row{
		{label: "64-byte round trips, speed against a native program", compare: speed, ours: "RoundTrip/rustgo", peer: "RoundTrip/native", target: 0.8},
		{label: "the same, against a server on Go's `net`", compare: speed, ours: "RoundTrip/rustgo", peer: "RoundTrip/go", target: none},
		{label: "bulk, speed against a native program", compare: speed, ours: "Bulk/rustgo", peer: "Bulk/native", target: 0.9},
		{label: "the same, against a server on Go's `net`", compare: speed, ours: "Bulk/rustgo", peer: "Bulk/go", target: none},
		{label: "10,000 idle connections", compare: alone, ours: "IdleConnections", unit: "threads", target: 50},
	}},
	{title: "C function pointers, against a bare trampoline", folder: "cptr", rows: []row{
		{label: "`asmcall.CallFuncP2`", ours: "Pointers/CallFuncP2", peer: "Pointers/floor", target: 1.05},
		{label: "`asmcall.CallFuncG0P2`", ours: "Pointers/CallFuncG0P2", peer: "Pointers/floor", target: 1.3},
		{label: "`directcgo.Call`", ours: "Pointers/directcgo.Call", peer: "Pointers/floor", target: 1.3},
		{label: "a generated `Add`", ours: "Add/generated", peer: "Add/floor", target: 1.3},
		{label: "the same, blocking", ours: "Add/generated-blocking", peer: "Add/floor", target: none},
		{label: "a Go call", ours: "Add/go", peer: "Add/floor", target: none},
		{label: "cgo", ours: "Add/cgo", peer: "Add/floor", target: none},
		{label: "`cgocall`", ours: "Pointers/cgocall", peer: "Pointers/floor", target: none},
		{label: "purego", ours: "Add/purego", peer: "Add/floor", target: none},
		{label: "`directcgo.Call` with `&args` and `&ret` on the stack", compare: alone, ours: "Pointers/directcgo.Call", unit: "allocs/op"},
	}},
	{title: "regex", folder: "examples/regex", runs: 3, rows: []row{
		{label: "counting matches of ten patterns in 1 MB, speed against `regexp`", compare: speed, ours: "Count/*/rustgo", peer: "Count/*/regexp", target: 10, chart: "regex, 1 MB / regexp"},
		{label: "the same, against go-re2 (WebAssembly)", compare: speed, ours: "Count/*/rustgo", peer: "Count/*/re2", target: 2, chart: "regex, 1 MB / go-re2"},
		{label: "the same with `Count`, against native Rust", compare: speed, ours: "Count/*/rustgoCount", peer: "Count/*/native", target: 0.97, chart: "regex, 1 MB / native Rust"},
		{label: "one of the ten, `\\w+`, which matches most, against `regexp`", compare: speed, ours: "Count/words/rustgo", peer: "Count/words/regexp", target: none},
		{label: "matching the ten on one short line, against `regexp`", compare: speed, ours: "Sentence/*/rustgo", peer: "Sentence/*/regexp", target: 5, chart: "regex, one line / regexp"},
		{label: "the same, against go-re2", compare: speed, ours: "Sentence/*/rustgo", peer: "Sentence/*/re2", target: none},
		{label: "matching a log line with a pattern that suits `regexp`, against it", compare: speed, ours: "Line/rustgo", peer: "Line/regexp", target: 5},
		{label: "the same, against native Rust", compare: speed, ours: "Line/rustgo", peer: "Line/native", target: none},
		{label: "that line on all cores, against `regexp`", compare: speed, ours: "LineOnAllCores/rustgo", peer: "LineOnAllCores/regexp", target: none},
		{label: "submatches of that line, against `regexp`", compare: speed, ours: "Submatch/rustgo", peer: "Submatch/regexp", target: none},
		{label: "compiling its pattern, against `regexp`", compare: speed, ours: "Compile/rustgo", peer: "Compile/regexp", target: none},
	}},
	{title: "blake3", folder: "examples/blake3", rows: []row{
		{label: "64 B, speed against zeebo/blake3", compare: speed, ours: "Sum256/64B/rustgo", peer: "Sum256/64B/zeebo", target: 1, chart: "blake3, 64 B / zeebo"},
		{label: "64 B, against lukechampine.com/blake3", compare: speed, ours: "Sum256/64B/rustgo", peer: "Sum256/64B/lukechampine", target: 1, chart: "blake3, 64 B / lukechampine"},
		{label: "64 B, against native Rust", compare: speed, ours: "Sum256/64B/rustgo", peer: "Sum256/64B/native", target: none},
		{label: "64 KiB, speed against zeebo/blake3", compare: speed, ours: "Sum256/64KiB/rustgo", peer: "Sum256/64KiB/zeebo", target: 1, chart: "blake3, 64 KiB / zeebo"},
		{label: "64 KiB, against lukechampine.com/blake3, which uses all cores", compare: speed, ours: "Sum256/64KiB/rustgo", peer: "Sum256/64KiB/lukechampine", target: 1, chart: "blake3, 64 KiB / lukechampine"},
		{label: "64 KiB, against native Rust", compare: speed, ours: "Sum256/64KiB/rustgo", peer: "Sum256/64KiB/native", target: 0.97},
		{label: "1 MB, speed against zeebo/blake3", compare: speed, ours: "Sum256/1MB/rustgo", peer: "Sum256/1MB/zeebo", target: none},
		{label: "1 MB, against lukechampine.com/blake3, which uses all cores", compare: speed, ours: "Sum256/1MB/rustgo", peer: "Sum256/1MB/lukechampine", target: none},
		{label: "1 MB, against native Rust", compare: speed, ours: "Sum256/1MB/rustgo", peer: "Sum256/1MB/native", target: 0.97, chart: "blake3, 1 MB / native Rust"},
	}},
	{title: "tokenizers, mean of BERT and GPT-2", folder: "examples/tokenizers", tags: "viacgo", runs: 5, repeats: 5, rows: []row{
		{label: "one sentence, speed against native Rust", compare: speed, ours: "Sentence/*/rustgo", peer: "Sentence/*/native", target: 0.95, chart: "tokenizers, sentence / native Rust"},
		{label: "one sentence, against the cgo backend", compare: speed, ours: "Sentence/*/rustgo", peer: "Sentence/*/cgo", target: 1, chart: "tokenizers, sentence / cgo"},
		{label: "a batch of 1,000, speed against native Rust", compare: speed, ours: "Batch/*/rustgo", peer: "Batch/*/native", target: 0.97, chart: "tokenizers, batch / native Rust"},
		{label: "a batch of 1,000, against the cgo backend", compare: speed, ours: "Batch/*/rustgo", peer: "Batch/*/cgo", target: 1, chart: "tokenizers, batch / cgo"},
	}},
	sqliteSection("SQLite in memory", "memory"),
	sqliteSection("SQLite on disk, with WAL", "wal"),
	{title: "Size and the edit loop", folder: "examples/build", only: "Sample|Edit", runs: 1, rows: []row{
		{label: "the generated files of the sample from `init`", compare: alone, ours: "Sample", unit: "MB", target: 0.8},
		{label: "those of a package that indexes and searches with tantivy", compare: alone, ours: "Edit/full", unit: "MB", target: 17},
		{label: "`generate --dev` after a one-line edit there, against `generate` for one architecture", ours: "Edit/dev", peer: "Edit/full", target: 0.25},
	}},
	{title: "Importing the sample from `init`", folder: "examples/build", only: "Importer", runs: 1, repeats: 3, rows: []row{
		{label: "the binary of a program that prints two results", compare: alone, ours: "Importer/build/sample", unit: "binary-MB", target: none},
		{label: "that of one that only prints", compare: alone, ours: "Importer/build/plain", unit: "binary-MB", target: none},
		{label: "its run, less the other's", compare: difference, ours: "Importer/run/sample", peer: "Importer/run/plain", target: none},
		{label: "its cold `go build`, against the other's, in CPU time", ours: "Importer/build/sample", peer: "Importer/build/plain", unit: "cpu-ns", target: none},
	}},
	{title: "Building with tokenizers", folder: "examples/build", only: "ColdBuild|Unchanged", runs: 1, rows: []row{
		{label: "an importer's cold `go build`, less an empty program's", compare: difference, ours: "ColdBuild/importer", peer: "ColdBuild/empty", target: 10_000},
		{label: "its largest process", compare: alone, ours: "ColdBuild/importer", unit: "peak-MB", target: 1000},
		{label: "an empty program's largest process", compare: alone, ours: "ColdBuild/empty", unit: "peak-MB", target: none},
		{label: "the importer's binary", compare: alone, ours: "ColdBuild/importer", unit: "binary-MB", target: none},
		{label: "`go generate` with nothing changed", compare: alone, ours: "GenerateUnchanged", unit: "ms", target: 1000},
	}},
	{title: "Many exports", folder: "examples/build", only: "Exports", runs: 1, rows: []row{
		{label: "`generate` of 1,000 small exports, against 100", compare: cost, ours: "Exports/1000", peer: "Exports/100", target: 10},
		{label: "its largest process, for 100", compare: alone, ours: "Exports/100", unit: "peak-MB", target: none},
		{label: "its largest process, for 1,000", compare: alone, ours: "Exports/1000", unit: "peak-MB", target: none},
	}},
	{title: "Rust in an image, against a native program", folder: "native", only: "Work", runs: 3, rows: []row{
		{label: "computation and maths, speed (geometric mean)", compare: speed, ours: "Work/compute/*/rustgo", peer: "Work/compute/*/native", target: 0.97},
		{label: "`memcpy` and its family, speed (geometric mean)", compare: speed, ours: "Work/memcpy/*/rustgo", peer: "Work/memcpy/*/native", target: 0.97},
		{label: "allocation, speed (geometric mean)", compare: speed, ours: "Work/allocation/*/rustgo", peer: "Work/allocation/*/native", target: 0.97},
		{label: "of those, `f32` exponentials and logarithms", compare: speed, ours: "Work/compute/exp-ln-f32/rustgo", peer: "Work/compute/exp-ln-f32/native", target: 0.97},
		{label: "of those, short comparisons", compare: speed, ours: "Work/memcpy/compare/rustgo", peer: "Work/memcpy/compare/native", target: 0.97},
		{label: "of those, building and dropping a tree", compare: speed, ours: "Work/allocation/tree/rustgo", peer: "Work/allocation/tree/native", target: 0.97},
		{label: "of those, allocation in four threads", compare: speed, ours: "Work/allocation/threads/rustgo", peer: "Work/allocation/threads/native", target: 0.97},
	}},
	{title: "Crates that bundle C, against a native program", folder: "bundled", runs: 3, repeats: 3, rows: []row{
		{label: "SQLite in memory, filling an indexed table, speed", compare: speed, ours: "Work/sqlite/insert/rustgo", peer: "Work/sqlite/insert/native", target: 0.97},
		{label: "SQLite in memory, joining, grouping and sorting, speed", compare: speed, ours: "Work/sqlite/query/rustgo", peer: "Work/sqlite/query/native", target: 0.97},
		{label: "zstd, compressing, speed", compare: speed, ours: "Work/zstd/compress/rustgo", peer: "Work/zstd/compress/native", target: 0.97},
		{label: "zstd, decompressing, speed", compare: speed, ours: "Work/zstd/decompress/rustgo", peer: "Work/zstd/decompress/native", target: 0.97},
		{label: "tantivy in memory, indexing 5,000 documents, speed", compare: speed, ours: "Work/tantivy/index/rustgo", peer: "Work/tantivy/index/native", target: 0.97},
		{label: "tantivy in memory, five queries of 20,000 documents, speed", compare: speed, ours: "Work/tantivy/search/rustgo", peer: "Work/tantivy/search/native", target: 0.97},
		{label: "`qsort`, speed against glibc's", compare: speed, ours: "Work/library/qsort/rustgo", peer: "Work/library/qsort/native", target: none},
		{label: "`snprintf` and `strtod`, speed against glibc's", compare: speed, ours: "Work/library/numbers/rustgo", peer: "Work/library/numbers/native", target: none},
	}},
	{title: "Files", folder: "native", only: "ReadAt", rows: []row{
		{label: "`pread` of 4 KiB, against Go's `ReadAt`", ours: "ReadAt/rustgo", peer: "ReadAt/go", target: 1.05},
	}},
}
