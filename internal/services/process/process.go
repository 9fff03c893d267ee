//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

// Package process provides the services that concern the process as a whole: its arguments and
// environment, threads, and time.
package process

import (
	"os"
	"runtime"
	"time"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

func init() {
	kernel.Provide(numbers.ServiceArguments, func(c kernel.Call) (int64, error) { return c.AnswerList(os.Args) })
	kernel.Provide(numbers.ServiceEnvironment, func(c kernel.Call) (int64, error) { return c.AnswerList(os.Environ()) })
	kernel.Provide(numbers.ServiceGetEnv, func(c kernel.Call) (int64, error) { return c.Answer(getEnv(c.Text(2))) })
	kernel.Provide(numbers.ServiceSetEnv, setEnv)
	kernel.Provide(numbers.ServiceExit, exit)
	kernel.Provide(numbers.ServiceProcessors, func(kernel.Call) (int64, error) { return int64(runtime.GOMAXPROCS(0)), nil })
	kernel.Provide(numbers.ServiceCapabilities, machine)
	kernel.Provide(numbers.ServiceIdentity, identity)
	kernel.Provide(numbers.ServiceHostName, func(c kernel.Call) (int64, error) { return c.Answer(os.Hostname()) })
	kernel.Provide(numbers.ServiceSpawn, spawn)
}

func getEnv(name string) (string, error) {
	if value, ok := os.LookupEnv(name); ok {
		return value, nil
	}
	return unsetVariable(name)
}

func setEnv(c kernel.Call) (int64, error) {
	if c.Text(0) == "TZ" {
		// Go reads it at the first use of local time, and would keep a passing value for good.
		_ = time.Local.String()
	}
	if c.Words[1] == 0 {
		return 0, os.Unsetenv(c.Text(0))
	}
	return 0, os.Setenv(c.Text(0), c.Text(1))
}

func exit(c kernel.Call) (int64, error) {
	os.Exit(c.Int(0))
	return 0, nil
}

func machine(c kernel.Call) (int64, error) {
	words := capabilities()
	words[2] = uint64(os.Getpagesize())
	return c.AnswerWords(words)
}

func identity(c kernel.Call) (int64, error) {
	var words [6]uint64
	for i, id := range [...]int{os.Getpid(), os.Getppid(), os.Getuid(), os.Geteuid(), os.Getgid(), os.Getegid()} {
		words[i] = uint64(uint32(id))
	}
	return c.AnswerWords(words)
}

func spawn(c kernel.Call) (int64, error) {
	if !c.Guest.Spawn(c.Words[0]) {
		return 0, errno.EAGAIN
	}
	return 0, nil
}
