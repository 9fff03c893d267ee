package lock

import (
	"runtime"
	"time"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/object"
	"github.com/rustgo/rustgo/internal/status"
)

const (
	// poll is the wait for what wakes nobody: a drop in progress, or a borrower on its way to Go.
	poll = time.Millisecond
	// maxUnknownPolls ends the wait for a borrower that never arrives, because its call has panicked.
	maxUnknownPolls = 10_000
)

// closeBorrowers closes the objects that borrow from a cell, for its Close. It returns as Await does.
func (w *Waiter) closeBorrowers(cell uint64) (refused uint64) {
	atHome := Waiter{Sleep: w.Sleep, ctx: w.ctx}
	atCell, paused := atHome, status.Refuse(numbers.ReasonPaused, 0)
	for unknown := 0; object.Lent(cell) && !w.cancelled(); {
		borrowers := object.Borrowers(cell)
		for _, b := range borrowers {
			if lock := (wantedLock{uintptr(b.Cell()), true}); lock.heldInPause(false) {
				return paused
			} else if isHeld(b.Cell()) || lock.isBusy() && isHeld(object.Home(b.Cell())) {
				return status.Refuse(numbers.ReasonReentry, 0)
			}
		}
		object.StopLending(cell)
		stuck := cell
		for _, b := range borrowers {
			if !b.TryClose() {
				stuck = b.Cell()
				break
			}
		}
		if !object.Lent(cell) {
			break
		}
		// Only their patience lasts, since the borrowers that they waited for may be gone.
		atHome.wanted, atCell.wanted = nil, nil
		if home := object.Home(stuck); home != 0 && stuck != cell {
			if refused := atHome.Await(home, status.WaitExclusive); refused != 0 {
				return refused
			}
		}
		// Await refuses an object that is closed already, and so is being dropped.
		if refused := atCell.Await(stuck, status.WaitExclusive); refused == paused {
			return refused
		} else if refused != 0 {
			time.Sleep(poll)
		} else if object.Lent(stuck) {
			if unknown++; unknown == maxUnknownPolls {
				return status.Refuse(numbers.ReasonBorrowed, 0)
			}
			time.Sleep(poll)
		}
		runtime.KeepAlive(borrowers)
	}
	return 0
}
