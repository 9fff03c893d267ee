package regex_test

import (
	"fmt"

	"github.com/rustgo/rustgo/examples/regex"
)

func Example() {
	address := regex.MustCompile(`(\w+)@([\w.]+)`)
	fmt.Println(address.MatchString("no address here"))
	fmt.Println(address.FindAllString("ann@example.com, bo@example.org", -1))
	// Output:
	// false
	// [ann@example.com bo@example.org]
}

func ExampleCompile() {
	_, err := regex.Compile(`a(b`)
	fmt.Println(err)
	// Output: error parsing regexp: missing closing ): `a(b`
}

func ExampleRegexp_FindStringSubmatch() {
	date := regex.MustCompile(`(?P<year>\d{4})-(\d\d)-(\d\d)`)
	groups := date.FindStringSubmatch("released on 2009-11-10")
	fmt.Println(groups[date.SubexpIndex("year")], groups[2:])
	// Output: 2009 [11 10]
}

func ExampleRegexp_ReplaceAllString() {
	name := regex.MustCompile(`(\pL+), (\pL+)`)
	fmt.Println(name.ReplaceAllString("Gödel, Kurt; Noether, Emmy", "$2 $1"))
	// Output: Kurt Gödel; Emmy Noether
}

func ExampleRegexp_Split() {
	fmt.Printf("%q\n", regex.MustCompile(`\s*[,;]\s*`).Split("a , b;c", -1))
	// Output: ["a" "b" "c"]
}

func ExampleRegexp_CountString() {
	fmt.Println(regex.MustCompile(`(?i)\bthe\b`).CountString("The cat and the other cat"))
	// Output: 2
}
