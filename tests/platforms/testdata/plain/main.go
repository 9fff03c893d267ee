package main

import "github.com/rustgo/rustgo/tests/platforms/exercise"

func main() { exercise.Main() }
