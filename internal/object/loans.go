package object

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/foreign"
)

// An object may borrow others, its lenders. Rust counts the loans in each lender's cell, from before
// Go hears of the borrower until that is dropped. Go knows who borrows from whom, so that it can
// close borrowers first, and it keeps a lender's cell and value while the count is not 0.

// borrowing is what a borrower's record has. It never changes.
type borrowing struct {
	lenders []*cell
	// serial is higher than that of any lender.
	serial uint64
}

var loans struct {
	sync.Mutex
	serial    uint64
	borrowers map[*cell]map[*record]bool
	// orphans are unreachable lenders, whose drop waits for their borrowers'.
	orphans map[*cell]*record
}

func init() { loans.borrowers, loans.orphans = map[*cell]map[*record]bool{}, map[*cell]*record{} }

func (c *cell) lent() bool { return atomic.LoadUint32(&c.loans) != 0 }

// borrowFrom takes note of a new borrower. list is the address of two words: where the addresses
// of its lenders' cells are, and their number.
func (r *record) borrowFrom(list uint64) {
	words := (*[2]uint64)(foreign.Pointer(uintptr(list)))
	r.borrowing = new(borrowing)
	for _, cell := range foreign.Slice[uint64](words[0], words[1]) {
		r.borrowing.lenders = append(r.borrowing.lenders, cellAt(cell))
	}

	loans.Lock()
	defer loans.Unlock()
	loans.serial++
	r.borrowing.serial = loans.serial
	for _, lender := range r.borrowing.lenders {
		if loans.borrowers[lender] == nil {
			loans.borrowers[lender] = map[*record]bool{}
		}
		loans.borrowers[lender][r] = true
		r.cell.closing |= atomic.LoadUint32(&lender.closing)
	}
}

// endLoans forgets a finished borrower, and has the orphans dropped that it kept. It may be repeated.
func (r *record) endLoans() {
	if r.borrowing == nil {
		return
	}
	loans.Lock()
	defer loans.Unlock()
	for _, lender := range r.borrowing.lenders {
		if delete(loans.borrowers[lender], r); len(loans.borrowers[lender]) == 0 {
			delete(loans.borrowers, lender)
		}
		if orphan := loans.orphans[lender]; orphan != nil && !lender.lent() {
			delete(loans.orphans, lender)
			orphan.queue()
		}
	}
}

// orphaned reports whether an unreachable object is still borrowed, and then leaves it to endLoans.
func (r *record) orphaned() bool {
	if !r.cell.lent() {
		return false
	}
	loans.Lock()
	defer loans.Unlock()
	if !r.cell.lent() {
		return false
	}
	loans.orphans[r.cell] = r
	return true
}

// Lent reports whether the object with this cell, which the caller keeps alive, is borrowed.
func Lent(cell uint64) bool { return cellAt(cell).lent() }

// Home returns the address of the lock of the Rust thread to which a live cell is bound, or 0.
func Home(cell uint64) uint64 { return uint64(atomic.LoadUintptr(&cellAt(cell).home)) }

// StopLending has Rust refuse new borrowers of a live cell, and of all that borrow from it.
func StopLending(cell uint64) {
	loans.Lock()
	defer loans.Unlock()
	atomic.StoreUint32(&cellAt(cell).closing, 1)
	for _, b := range borrowersOf(cell) {
		atomic.StoreUint32(&b.record.cell.closing, 1)
	}
}

// A Borrower is an object that borrows another. It keeps its cell alive.
type Borrower struct{ record *record }

// Borrowers returns those that Go knows to borrow from a cell, directly or not. Each comes before
// its own lenders.
func Borrowers(cell uint64) []Borrower {
	loans.Lock()
	defer loans.Unlock()
	return borrowersOf(cell)
}

func borrowersOf(cell uint64) (all []Borrower) {
	seen := map[*record]bool{}
	for i, lender := 0, cellAt(cell); ; i++ {
		for r := range loans.borrowers[lender] {
			if !seen[r] {
				seen[r], all = true, append(all, Borrower{r})
			}
		}
		if i == len(all) {
			break
		}
		lender = all[i].record.cell
	}
	slices.SortFunc(all, func(a, b Borrower) int {
		return cmp.Compare(b.record.borrowing.serial, a.record.borrowing.serial)
	})
	return all
}

// Cell returns the address of its cell.
func (b Borrower) Cell() uint64 { return b.record.address() }

// announced is added to a cell's address to have release report a panic of the drop.
const announced = 1

// TryClose drops its value, and reports false if it is in use or still borrowed.
func (b Borrower) TryClose() bool {
	r := b.record
	if !r.finished() {
		r.release(r.address() | announced)
	}
	finished := r.finished()
	if finished {
		r.endLoans()
	}
	runtime.KeepAlive(r)
	return finished
}
