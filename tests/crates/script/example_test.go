package script

import "fmt"

func ExampleEngine() {
	engine := NewEngine()
	defer engine.Close()
	engine.Define("width", func(v *Value) int64 { return int64(len(v.Text())) })
	list, _ := engine.Eval(`["a", "bcd"].map(|s| width(s))`)
	for item := range list.Items() {
		fmt.Println(item.Text())
	}
	// Output:
	// 1
	// 3
}
