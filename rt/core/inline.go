package core

import "context"

// offerBodies is never called. Generated code imports only this package, and the compiler passes
// on another package's function for inlining only if it has inlined that function here.
//
//lint:ignore U1000 it is there to be compiled
func offerBodies(e *Encoder, d *Decoder, f *Frame, t *Task) {
	e.Argument(0, "")
	e.Bytes("")
	e.Callback(false, nil)
	e.Context(context.Background())
	e.Counted(0)
	e.Enter()
	e.Later(nil)
	e.Leave()
	e.Len()
	e.Refuse("")
	e.RefusedField("")
	e.RefusedIndex(0)
	e.RefuseForeign()
	e.RefuseNil()
	e.RefuseVariant(0)
	e.RefuseZero()
	f.Arguments()
	f.Encoder()
	f.Method()
	f.ReturnWord(f.Word(0))
	f.ReturnWordError(0, nil)
	d.Close(nil)
	t.Again(nil, nil)
	Get[int](d)
}
