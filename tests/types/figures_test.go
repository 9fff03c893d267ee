package types

import (
	"io"
	"sync"
	"testing"
)

type goFigure struct{ side uint32 }

func (f *goFigure) Side() uint32 { return f.side }
func (f *goFigure) Grow()        { f.side++ }
func (f *goFigure) Twin() Figure { return f }

func place(f Figure) int { return f.(interface{ Place() int }).Place() }

// Each method panics on any thread but the one that made the value.
func TestAValueOfATraitThatIsNotSendStaysOnItsThread(t *testing.T) {
	figure := BoxedFigure(1)
	var group sync.WaitGroup
	for range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			twin := figure.Twin()
			for range 50 {
				twin.Grow()
			}
			equal(t, twin.(io.Closer).Close(), nil)
		}()
	}
	group.Wait()
	equal(t, list(figure.Side(), SideOnAThread(figure)), list(uint32(201), uint32(201)))
	equal(t, list(GrowBy(figure.Twin(), figure)), list(uint32(402), nil))
	equal(t, list(GrowBy(figure, &goFigure{1})), list(uint32(403), nil))
	equal(t, list(GrowBy(&goFigure{1}, figure)), list(uint32(404), nil))

	_, err := GrowBy(figure, BoxedFigure(1))
	isRefusal(t, err, "other", "thread")
}

func TestSuchAValueComesBackAsItself(t *testing.T) {
	boxed, shared := BoxedFigure(1), SharedFigure(2)
	before := place(boxed)
	equal(t, place(EchoFigure(boxed)), before)
	refuses(t, "figure", "closed", func() { EchoFigure(boxed) })
	equal(t, list(place(EchoFigure(shared)), shared.Side()), list(place(shared), uint32(2)))

	own := &goFigure{3}
	EchoFigure(own).Twin().Grow()
	equal(t, own.side, 4)
}

func TestMarkersThatATraitImpliesChangeNothing(t *testing.T) {
	boxed, shared := BoxedStore(), SharedStore()
	equal(t, DescribeStore(EchoMarkedStore(shared)), DescribeStore(shared))
	before := DescribeStore(boxed)
	equal(t, DescribeStore(EchoMarkedBox(boxed)), before)
	equal(t, list(EchoMarkedStore(mapStore{"k": {1}}).Get("k")), list([]byte{1}, true, nil))
}

type ear []string

func (e *ear) Hear(kind string)      { *e = append(*e, kind) }
func (e *ear) Receive(signal Signal) { e.Hear(signal.Kind) }

func TestAMethodMayBeGivenAStaticString(t *testing.T) {
	var e ear
	Broadcast(&e, &e)
	equal(t, e, ear{"heard", "received"})
}
