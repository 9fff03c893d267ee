//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

import (
	"os"
	"runtime"
	"time"
)

// opThread is the operation of rustgo_os_main that runs a thread.
const opThread = 1

// Serve answers a request for a service from 16 up. It may block.
//
// The first word of the answer is the result, or a negated error number.
func Serve(guest Guest, request *Request) {
	result, err := serve(guest, service(request.Service), (*args)(&request.Args))
	if err != nil {
		result = -int64(linuxError(err))
	}
	request.Args[0] = uint64(result)
}

func serve(guest Guest, wanted service, a *args) (int64, error) {
	switch wanted {
	case doArguments:
		return a.answerList(os.Args)
	case doEnvironment:
		return a.answerList(os.Environ())
	case doGetEnv:
		return a.answer(getEnv(a.text(2)))
	case doSetEnv:
		return 0, setEnv(a)
	case doExit:
		os.Exit(a.int(0))
	case doProcessors:
		return int64(runtime.GOMAXPROCS(0)), nil
	case doCapabilities:
		return a.answerWords(capabilities())
	case doIdentity:
		return a.answerWords(identity())
	case doHostName:
		return a.answer(os.Hostname())
	case doSleep:
		time.Sleep(time.Duration(a[0]))
	case doSpawn:
		go guest.Thread(opThread, a[0])
	case doTimeZone:
		return 0, splitTime(a)

	case doOpen:
		return open(a)
	case doClose:
		return 0, descriptors.close(a.int(0))
	case doDuplicate:
		return descriptors.duplicate(a.int(0))
	case doPipe:
		return pipe(a)
	case doRead, doWrite, doSeek, doTruncate, doSync, doLock, doIsTerminal, doOpenFlags, doReadDirectory:
		return serveFile(wanted, a)

	case doStat, doSetMode, doSetOwner, doSetTimes, doMakeDirectory, doRemove, doRename, doLink, doSymlink:
		return 0, servePath(wanted, a)
	case doReadLink:
		return a.answer(readLink(a))
	case doRealPath:
		return a.answer(realPath(a.path(2)))
	case doGetDirectory:
		return a.answer(workingDirectory())
	case doSetDirectory:
		return 0, os.Chdir(a.path(0))
	default:
		return 0, errNoSys
	}
	return 0, nil
}

func serveFile(wanted service, a *args) (int64, error) {
	f, err := descriptors.find(a.int(0))
	if err != nil {
		return 0, err
	}
	switch wanted {
	case doRead:
		return f.read(a[1], int64(a[2]), int64(a[3]))
	case doWrite:
		return f.write(a[1], int64(a[2]), int64(a[3]))
	case doSeek:
		return f.seek(int64(a[1]), a.int(2))
	case doTruncate:
		return 0, f.truncate(int64(a[1]))
	case doSync:
		return 0, f.Sync()
	case doLock:
		return 0, f.lock(a.int(1))
	case doIsTerminal:
		return 0, f.terminal()
	case doOpenFlags:
		return int64(f.flags & (openAccess | openAppend | openNonBlock)), nil
	default:
		return f.readDirectory(a[1], a.int(2))
	}
}

func servePath(wanted service, a *args) error {
	at, err := a.place(0)
	if err != nil {
		return err
	}
	switch wanted {
	case doStat:
		found, err := at.stat(a[2] == 0)
		store(a[3], found)
		return err
	case doSetMode:
		return at.setMode(uint32(a[2]) & modePermissions)
	case doSetOwner:
		return at.setOwner(a[2] == 0, a.int(3), a.int(4))
	case doSetTimes:
		return setTimes(at, a[2] == 0, load[[2]timespec](a[3]))
	case doMakeDirectory:
		return at.makeDirectory(uint32(a[2]) & modePermissions)
	case doRemove:
		return at.remove(a[2] != 0)
	case doSymlink:
		return at.symlink(a.path(2))
	}
	to, err := a.place(2)
	if err != nil {
		return err
	}
	if wanted == doRename {
		return at.rename(to)
	}
	return at.link(to)
}
