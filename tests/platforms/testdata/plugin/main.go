// This is the plugin of ../loader.
package main

import "github.com/rustgo/rustgo/tests/platforms/exercise"

func Exercise() { exercise.Main() }

func main() {}
