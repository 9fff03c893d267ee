// This program knows nothing of rustgo, and loads a plugin that uses it.
package main

import (
	"os"
	"plugin"
)

func main() {
	p, err := plugin.Open(os.Args[1])
	if err != nil {
		panic(err)
	}
	exercise, err := p.Lookup("Exercise")
	if err != nil {
		panic(err)
	}
	exercise.(func())()
}
