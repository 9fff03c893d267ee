package types

import (
	"reflect"
	"testing"
)

func TestConditionsAreSettledFirst(t *testing.T) {
	gated := Gated{Kept: 3}
	equal(t, gated.Plus(4), 7)
	equal(t, gated.Unmarked(), 3)
	equal(t, reflect.TypeFor[*Gated]().NumMethod(), 2)
	equal(t, reflect.TypeOf(Gate(Ajar{Width: 5})).Name(), "Ajar")
	equal(t, GatedArguments(6), 6)
}

func TestExportsThatAMacroRepeatsStayApart(t *testing.T) {
	equal(t, list(CastorMake().Number(), PolluxMake().Number()), list(uint8(1), uint8(2)))
}
