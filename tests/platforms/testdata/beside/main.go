// This program calls Rust from a goroutine, and then from a thread that C made.
package main

/*
#include <pthread.h>

extern void *fromC(void *);

static inline int onNewThread(void) {
	pthread_t thread;
	return pthread_create(&thread, 0, fromC, 0) || pthread_join(thread, 0);
}
*/
import "C"

import (
	"unsafe"

	"github.com/rustgo/rustgo/tests/platforms/exercise"
)

//export fromC
func fromC(unsafe.Pointer) unsafe.Pointer {
	exercise.Main()
	return nil
}

func main() {
	if err := exercise.Run(); err != nil {
		panic(err)
	}
	if C.onNewThread() != 0 {
		panic("cannot start a thread")
	}
}
