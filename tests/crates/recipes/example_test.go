package recipes_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/rustgo/rustgo/tests/crates/recipes"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleDatabase() {
	folder, err := os.MkdirTemp("", "")
	check(err)
	defer os.RemoveAll(folder)

	db, err := recipes.NewDatabase(filepath.Join(folder, "stock.redb"))
	check(err)
	defer db.Close()

	tx, err := db.Begin()
	check(err)
	defer tx.Close() // rolls back, unless Commit has taken it
	stock, err := tx.Table("stock")
	check(err)
	for fruit, count := range map[string]uint64{"apple": 3, "fig": 5, "pear": 8} {
		_, _, err := stock.Insert(fruit, count)
		check(err)
	}
	stock.Close() // Commit is refused while a table borrows the transaction
	check(tx.Commit())

	for entry, err := range db.Scan("stock", struct{ Start, End string }{"a", "g"}) {
		check(err)
		fmt.Println(entry.Key, entry.Value)
	}
	// Output:
	// apple 3
	// fig 5
}

func ExampleTemplates() {
	templates := recipes.NewTemplates()
	defer templates.Close()
	templates.AddFunction("shout", func(arguments []any) (any, error) {
		return strings.ToUpper(fmt.Sprint(arguments...)), nil
	})
	fmt.Println(templates.Render(
		"{{ shout(user.name) }} has {{ user.tags | join(' and ') }}",
		map[string]any{"user": map[string]any{"name": "Ada", "tags": []string{"tea", "cake"}}},
	))
	// Output: ADA has tea and cake <nil>
}

func ExampleParseSQL() {
	statements, err := recipes.ParseSQL("DROP TABLE IF EXISTS users")
	check(err)
	drop := statements[0].(map[string]any)["Drop"].(map[string]any)
	fmt.Println(drop["object_type"], drop["if_exists"])
	// Output: Table true
}
