//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

// Package files provides the services on paths, and the descriptors of files and the
// standard streams.
package files

import (
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

func init() {
	kernel.Standard = standardStream
	provideLookUp(numbers.ServiceOpen, open)
	providePlaced(numbers.ServiceStat, stat)
	provideLookUp(numbers.ServiceReadLink, func(c kernel.Call) (int64, error) { return c.Answer(readLink(c)) })
	provideLookUp(numbers.ServiceRealPath, func(c kernel.Call) (int64, error) { return c.Answer(realPath(c)) })
	kernel.Provide(numbers.ServiceSetDirectory, setDirectory)
	kernel.Provide(numbers.ServiceSetMask, func(c kernel.Call) (int64, error) { return int64(setMask(c.Int(0) & 0o777)), nil })

	provideAt(numbers.ServiceSetMode, func(at place, c kernel.Call) error { return at.setMode(modeOf(c, 2)) })
	provideAt(numbers.ServiceSetOwner, func(at place, c kernel.Call) error { return at.setOwner(c.Words[2] == 0, c.Int(3), c.Int(4)) })
	provideAt(numbers.ServiceSetTimes, func(at place, c kernel.Call) error {
		return setTimes(at, c.Words[2] == 0, kernel.Load[[2]kernel.Time](c.Words[3]))
	})
	provideAt(numbers.ServiceMakeDirectory, func(at place, c kernel.Call) error { return at.makeDirectory(modeOf(c, 2)) })
	provideAt(numbers.ServiceRemove, func(at place, c kernel.Call) error { return at.remove(c.Words[2] != 0) })
	provideAt(numbers.ServiceSymlink, func(at place, c kernel.Call) error { return at.symlink(fromLastDrive(c.Text(2))) })
	provideAt(numbers.ServiceAccess, func(at place, c kernel.Call) error { return at.access(uint32(c.Int(2)), c.Int(3)) })
	provideAt(numbers.ServiceVolume, describeVolume)
	provideAt(numbers.ServiceSetLength, func(at place, c kernel.Call) error { return at.setLength(c.Long(2)) })
	provideAt(numbers.ServiceMakePipe, func(at place, c kernel.Call) error { return at.makePipe(modeOf(c, 2)) })
	provideAt(numbers.ServiceEnterDirectory, func(at place, _ kernel.Call) error { return at.enter() })
	provideAt(numbers.ServiceLink, between(place.link))
	kernel.Provide(numbers.ServiceRename, atPlace(between(place.rename))) // it locks names itself
}

// lookUp runs a service that must not see a rename half done.
func lookUp(serve kernel.Service, c kernel.Call) (int64, error) {
	names.RLock()
	defer names.RUnlock()
	return serve(c)
}

func provideLookUp(number int, serve kernel.Service) {
	kernel.Provide(number, func(c kernel.Call) (int64, error) { return lookUp(serve, c) })
}

// providePlaced is for a service whose second argument is a path, or 0 for a descriptor itself. That
// needs no name, and may wait for long behind another call on the descriptor.
func providePlaced(number int, serve kernel.Service) {
	kernel.Provide(number, func(c kernel.Call) (int64, error) {
		if c.Words[1] == 0 {
			return serve(c)
		}
		return lookUp(serve, c)
	})
}

func provideAt(number int, serve func(place, kernel.Call) error) {
	providePlaced(number, atPlace(serve))
}

// atPlace is for a service whose first two arguments are a place.
func atPlace(serve func(place, kernel.Call) error) kernel.Service {
	return func(c kernel.Call) (int64, error) {
		at, err := placeOf(c, 0)
		if err != nil {
			return 0, err
		}
		return 0, serve(at, c)
	}
}

// between is for a service whose next two are another.
func between(serve func(from, to place) error) func(place, kernel.Call) error {
	return func(from place, c kernel.Call) error {
		to, err := placeOf(c, 2)
		if err != nil {
			return err
		}
		return serve(from, to)
	}
}

func modeOf(c kernel.Call, i int) uint32 { return uint32(c.Words[i]) & modePermissions }

// stat also serves descriptors that are no files.
func stat(c kernel.Call) (_ int64, err error) {
	var found kernel.Attributes
	if c.Words[1] == 0 && c.Int(0) != here {
		var open *kernel.Open
		if open, err = kernel.Acquire(c.Int(0)); err == nil {
			found, err = open.Stat()
			open.Release()
		}
	} else {
		var at place
		if at, err = placeOf(c, 0); err == nil {
			found, err = at.stat(c.Words[2] == 0)
		}
	}
	kernel.Store(c.Words[3], found)
	return 0, err
}
