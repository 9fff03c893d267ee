package kernel

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
)

func ask(service uint64, words ...int64) int64 {
	request := Request{Service: service}
	for i, word := range words {
		request.Args[i] = uint64(word)
	}
	Serve(nil, &request)
	return int64(request.Args[0])
}

// A counter is a kind of descriptor that this package does not know.
type counter struct {
	Unsupported
	reads, closes atomic.Int64
}

func (c *counter) Read(Buffer, int64) (int64, error) {
	if c.closes.Load() != 0 {
		return 0, errno.EIO
	}
	return c.reads.Add(1), nil
}

func (c *counter) Close() error {
	c.closes.Add(1)
	return nil
}

const newCounter = lastNumber - 1

func init() {
	Provide(newCounter, func(Call) (int64, error) { return Add(new(counter)), nil })
}

func TestAnotherPackageCanAddServicesAndDescriptors(t *testing.T) {
	number := ask(uint64(newCounter))
	for _, c := range []struct {
		name      string
		got, want int64
	}{
		{"its own method", ask(numbers.ServiceRead, number), 1},
		{"one that it lacks", ask(numbers.ServiceSeek, number), -int64(errno.ENOSYS)},
		{"closing", ask(numbers.ServiceClose, number), 0},
		{"closing again", ask(numbers.ServiceClose, number), -int64(errno.EBADF)},
		{"reading after that", ask(numbers.ServiceRead, number), -int64(errno.EBADF)},
		{"one that was never given out", ask(numbers.ServiceRead, 1<<30), -int64(errno.EBADF)},
		{"a negative one", ask(numbers.ServiceClose, -1), -int64(errno.EBADF)},
		{"a service that nobody provides", ask(uint64(newCounter - 1)), -int64(errno.ENOSYS)},
		{"one beyond the table", ask(1 << 40), -int64(errno.ENOSYS)},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %d, want %d", c.name, c.got, c.want)
		}
	}
}

func TestTheLastNumberCloses(t *testing.T) {
	a, b := new(counter), new(counter)
	first, other := Add(a), Add(b)
	second := ask(numbers.ServiceDuplicate, first)
	ask(numbers.ServiceClose, first)
	for _, target := range []int64{other, first, second} {
		if got := ask(numbers.ServiceDuplicateTo, second, target); got != target {
			t.Errorf("dup2 to %d gave %d", target, got)
		}
	}
	if got := ask(numbers.ServiceDuplicateTo, second, mostNumbers); got != -int64(errno.EBADF) {
		t.Errorf("dup2 to too high a number gave %d", got)
	}
	fresh := Add(Unsupported{})
	defer ask(numbers.ServiceClose, fresh)
	for _, number := range []int64{first, second, other} {
		if ask(numbers.ServiceRead, number) < 0 || ask(numbers.ServiceClose, number) != 0 {
			t.Errorf("%d is no longer the first descriptor", number)
		}
	}
	if a.closes.Load() != 1 || b.closes.Load() != 1 {
		t.Errorf("closed %d and %d times", a.closes.Load(), b.closes.Load())
	}
}

func TestEachNumberIsTheLowestFreeOne(t *testing.T) {
	source := Add(Unsupported{})
	if source != standardStreams {
		t.Fatalf("the first number is %d", source)
	}
	used, random := map[int64]bool{0: true, 1: true, 2: true, source: true}, rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		number := source + 1 + random.Int64N(700)
		switch action := random.IntN(8); action {
		case 0:
			used[ask(numbers.ServiceDuplicateTo, source, number)] = true
		case 1, 2, 3:
			if action > 1 {
				number = 0
			}
			got := ask(numbers.ServiceDuplicate, source, number)
			for used[number] {
				number++
			}
			if used[number] = true; got != number {
				t.Fatalf("got %d, and the lowest is %d", got, number)
			}
		default:
			if closed := ask(numbers.ServiceClose, number) == 0; closed != used[number] {
				t.Fatalf("closing %d succeeded: %v", number, closed)
			}
			delete(used, number)
		}
	}
	for number := range used {
		ask(numbers.ServiceClose, number)
	}
}

func TestADescriptorInUseStaysOpen(t *testing.T) {
	counters := make([]counter, 2000)
	var readers sync.WaitGroup
	for i := range counters {
		number := Add(&counters[i])
		readers.Add(1)
		go func() {
			defer readers.Done()
			for range 50 {
				if ask(numbers.ServiceRead, number) == -int64(errno.EIO) {
					t.Error("a closed descriptor was read")
				}
			}
		}()
		if i%2 == 0 {
			ask(numbers.ServiceClose, number)
		} else {
			defer ask(numbers.ServiceClose, number)
		}
	}
	readers.Wait()
	for i := range counters {
		if closes := counters[i].closes.Load(); closes != int64(1-i%2) {
			t.Fatalf("descriptor %d was closed %d times", i, closes)
		}
	}
}

// iovecs is static, so that its address holds.
var iovecs [3][2]uint64

func TestHugeVectorsAreCutShort(t *testing.T) {
	many := Buffer{Address: uint64(uintptr(unsafe.Pointer(&iovecs))), Size: 3, Many: true}
	for sizes, want := range map[[3]uint64]Buffer{
		{0, 1 << 30, 5}:       many,
		{0, 1 << 30, 1 << 30}: {Address: 101, Size: 1 << 30},
		{1 << 63, 1 << 63, 1}: {Address: 100, Size: maxTransfer},
	} {
		for i, size := range sizes {
			iovecs[i] = [2]uint64{uint64(100 + i), size}
		}
		if got := many.Limited(); got != want {
			t.Errorf("parts of %d give %+v, not %+v", sizes, got, want)
		}
	}
}
