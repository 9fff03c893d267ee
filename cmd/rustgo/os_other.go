//go:build !(darwin || dragonfly || freebsd || linux || netbsd || openbsd || windows)

package main

import (
	"errors"
	"os"
)

var errHost = errors.New("the generator runs on Linux, macOS, Windows and the BSDs")

func become(string, []string) error { return errHost }

func lock(string, func()) (*os.File, error) { return nil, errHost }
