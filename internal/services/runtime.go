package services

// The services that the runtime answers itself. See "Call-outs" in docs/contract.md.
const (
	Wait = 1 + iota
	Callback
	Abort
	Forget
	Yield
	// FirstOfSystem is the lowest number that Serve answers.
	FirstOfSystem = 16
)
