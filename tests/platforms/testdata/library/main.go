// This is the library of ../host.c.
package main

import "C"

import "github.com/rustgo/rustgo/tests/platforms/exercise"

//export Exercise
func Exercise() { exercise.Main() }

func main() {}
