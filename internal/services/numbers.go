//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

// A service is something that an image asks for. Generated packages store these
// numbers, which the OS layer's service.rs repeats: never change one.
//
// The comments give the arguments. Strings end in NUL. "out" is a buffer and
// its size; the result is then the size that the whole answer needs. "at" is a
// directory's descriptor and a path from it, or a file's descriptor and 0.
type service uint64

// The process.
const (
	doArguments    service = 16 + iota // out
	doEnvironment                      // out
	doGetEnv                           // out, name
	doSetEnv                           // name, value or 0 to remove it
	doExit                             // status
	doProcessors                       // answers GOMAXPROCS
	doCapabilities                     // answers AT_HWCAP and AT_HWCAP2
	doIdentity                         // answers pid, ppid, uid, euid, gid and egid
	doHostName                         // out
	doSleep                            // nanoseconds
	doSpawn                            // thread
	doTimeZone                         // seconds, whether local, struct tm; answers 0 and the zone's offset
)

// Open files.
const (
	doOpen          service = 32 + iota // at, flags, mode
	doClose                             // descriptor
	doDuplicate                         // descriptor
	doPipe                              // answers two descriptors
	doRead                              // descriptor, buffer, size, offset or -1
	doWrite                             // descriptor, buffer, size, offset or -1
	doSeek                              // descriptor, offset, whence
	doTruncate                          // descriptor, size
	doSync                              // descriptor
	doLock                              // descriptor, flock's operation
	doIsTerminal                        // descriptor; succeeds for a terminal
	doOpenFlags                         // descriptor
	doReadDirectory                     // descriptor, buffer, size
)

// Paths.
const (
	doStat          service = 48 + iota // at, whether not to follow a link, attributes
	doSetMode                           // at, mode
	doSetOwner                          // at, whether not to follow a link, user, group
	doSetTimes                          // at, whether not to follow a link, two timespecs
	doMakeDirectory                     // at, mode
	doRemove                            // at, whether it is a directory
	doRename                            // at, at
	doLink                              // at, at
	doSymlink                           // at, target
	doReadLink                          // out, at
	doRealPath                          // out, path
	doGetDirectory                      // out
	doSetDirectory                      // path
)
