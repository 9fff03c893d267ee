package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rustgo/rustgo/crates"
)

// findOrBuild returns the path of the generator that matches the embedded sources.
func findOrBuild() (string, error) {
	cache, err := cacheFolder()
	if err != nil {
		return "", err
	}
	home := filepath.Join(cache, "generator")
	all := func(string) bool { return true }
	program := filepath.Join(home, fmt.Sprintf("%s-%s-%s", runtime.GOOS, runtime.GOARCH, crates.Digest(all)))
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if exists(program) {
		return program, nil
	}

	if _, err := exec.LookPath("cargo"); err != nil {
		return "", fmt.Errorf("cargo is not on PATH: install Rust %s or later from https://rustup.rs", crates.RustVersion())
	}
	if err := os.MkdirAll(home, 0o777); err != nil {
		return "", fmt.Errorf("%w: set RUSTGO_CACHE to a writable folder", err)
	}
	held, err := lock(filepath.Join(home, "lock"), func() { note("waiting for another rustgo to build the generator") })
	if err != nil {
		return "", fmt.Errorf("cannot lock %s: %w", home, err)
	}
	defer held.Close()
	if exists(program) {
		return program, nil
	}

	// Every version builds in the same two folders, so an upgrade recompiles only what changed.
	note("building the generator, once for this version of rustgo")
	source := filepath.Join(home, "source")
	if err := unpack(source); err != nil {
		return "", err
	}
	built, err := build(source, filepath.Join(home, "target"))
	if err != nil {
		return "", err
	}
	return program, publish(built, program)
}

// cacheFolder agrees with the generator's files::cache.
func cacheFolder() (string, error) {
	if folder := os.Getenv("RUSTGO_CACHE"); folder != "" {
		return filepath.Abs(folder)
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w: set RUSTGO_CACHE to a writable folder", err)
	}
	return filepath.Join(folder, "rustgo"), nil
}

// unpack makes folder hold the embedded sources, and keeps the dates of files that have not changed.
func unpack(folder string) error {
	wanted := map[string]bool{}
	for _, name := range crates.Files() {
		path, data := filepath.Join(folder, name), crates.Read(name)
		wanted[path] = true
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || wanted[path] {
			return err
		}
		return os.Remove(path)
	})
}

// build runs cargo, which shows its progress, and returns the program that it made.
func build(source, target string) (string, error) {
	cargo := exec.Command("cargo", "build", "--locked", "--profile=launcher", "--package=cargo-rustgo",
		"--message-format=json-render-diagnostics")
	cargo.Dir, cargo.Stderr = source, os.Stderr
	// These settings are meant for the user's crate.
	cargo.Env = slices.DeleteFunc(cargo.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "CARGO_BUILD_TARGET=") || strings.HasPrefix(variable, "CARGO_PROFILE_")
	})
	cargo.Env = append(cargo.Env, "CARGO_ENCODED_RUSTFLAGS=", "CARGO_TARGET_DIR="+target, "CARGO_BUILD_BUILD_DIR="+target)
	output, err := cargo.Output()
	if err != nil {
		return "", fmt.Errorf("cannot build the generator, which needs Rust %s or later and a linker: see cargo's message above (%v)",
			crates.RustVersion(), err)
	}
	for line := range bytes.Lines(output) {
		var message struct{ Executable string }
		if json.Unmarshal(line, &message) == nil && message.Executable != "" {
			return message.Executable, nil
		}
	}
	return "", errors.New("cargo built no generator")
}

// publish copies a program so that it appears whole or not at all. The caller holds the lock.
func publish(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	draft, err := os.OpenFile(to+".draft", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o777)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), to)
}
