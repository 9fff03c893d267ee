package types

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

var errLocked = errors.New("locked")

type mapStore map[string][]byte

func (m mapStore) Get(key string) ([]byte, bool, error) {
	value, ok := m[key]
	return value, ok, nil
}

func (m mapStore) Put(key string, value []byte) error {
	if m == nil {
		return errLocked
	}
	m[key] = value
	return nil
}

// A namedStore also has the method with a default.
type namedStore struct{ mapStore }

func (namedStore) Describe(brackets struct{ F0, F1 rune }) string {
	return string(brackets.F0) + "named"
}

func TestGoValuesImplementTraits(t *testing.T) {
	from, to := mapStore{"k": {1}, "name": {2}}, mapStore{}
	equal(t, list(CopyKey("k", from, to)), list(true, nil))
	equal(t, list(CopyKey("other", from, to)), list(false, nil))
	equal(t, to, mapStore{"k": {1}})
	equal(t, GetOnThreads(from), 4)

	_, err := CopyKey("k", from, mapStore(nil))
	equal(t, errors.Is(err, errLocked), true)
	_, err = CopyKey("k", from, nil)
	isRefusal(t, err, "to", "nil")
	_, err = CopyKey("k", nil, to)
	isRefusal(t, err, "from", "nil")

	equal(t, list(DescribeStore(from), DescribeStore(namedStore{}), DescribeStore(nil)), list("<Some([2])> Store", "<named Store", "none"))
}

func TestRustValuesImplementInterfaces(t *testing.T) {
	for _, store := range []Store{BoxedStore(), SharedStore()} {
		equal(t, list(CopyKey("k", mapStore{"k": {7}}, store)), list(true, nil))
		equal(t, list(store.Get("k")), list([]byte{7}, true, nil))
		equal(t, GetOnThreads(store), 4)
		equal(t, store.(io.Closer).Close(), nil)
		_, err := CopyKey("k", store, mapStore{})
		isRefusal(t, err, "from", "closed")
	}

	tap := Plumb().Tap
	equal(t, list(DrawTwice(tap)), list(uint8(1), uint8(2)))
	equal(t, list(tap.Draw(), tap.Close().Error()), list(uint8(3), "it drips"))
}

// The description has the value's address and its type.
func TestARustValueComesBackAsItself(t *testing.T) {
	boxed, shared := BoxedStore(), SharedStore()
	before := DescribeStore(boxed)
	equal(t, strings.Contains(before, " Memory("), true)
	equal(t, DescribeStore(EchoStore(boxed)), before)
	refuses(t, "store", "closed", func() { DescribeStore(boxed) })

	for _, same := range EchoSharedStores([]Store{shared, shared}) {
		equal(t, DescribeStore(same), DescribeStore(shared))
	}
	equal(t, EchoStore(shared).Put("k", nil), nil)
	equal(t, list(shared.Get("k")), list([]byte{}, true, nil))
}

func TestRustKeepsAGoValueUntilItDropsIt(t *testing.T) {
	var collected atomic.Bool
	value := &namedStore{mapStore{"k": {1}}}
	runtime.AddCleanup(value, collected.Store, true)
	kept := EchoStore(value)
	runtime.GC()
	equal(t, list(kept.Get("k")), list([]byte{1}, true, nil))
	equal(t, kept.(io.Closer).Close(), nil)
	eventually(collected.Load)
}

type visitor struct{ opened Store }

func (visitor) Number(number uint32) bool { return number < 3 }

func (visitor) Fill(text *string, counter *Counter) { *text += strings.Repeat("!", int(counter.Get())) }

func (v visitor) Open(string) (Store, bool) { return v.opened, true }

func TestMethodsTakeAndReturnAnyType(t *testing.T) {
	equal(t, VisitAll(visitor{namedStore{}}), "3!!!!!<named Store")
	equal(t, strings.Contains(VisitAll(visitor{BoxedStore()}), " Memory("), true)
	refuses(t, "visitor", "in its result: nil", func() { VisitAll(visitor{}) })
}
