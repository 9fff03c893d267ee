package sqlite_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/rustgo/rustgo/examples/sqlite"
)

func Example() {
	db, err := sql.Open("sqlite-rustgo", "file:/example?vfs=memdb")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("CREATE TABLE users (name TEXT UNIQUE); INSERT INTO users VALUES (?)", "Ada"); err != nil {
		log.Fatal(err)
	}
	_, err = db.Exec("INSERT INTO users VALUES (:name)", sql.Named("name", "Ada"))
	fmt.Println(errors.Is(err, sqlite.ErrConstraintUnique), err)
	// Output: true sqlite: UNIQUE constraint failed: users.name
}

func ExampleConn_Query() {
	conn, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	err = conn.CreateFunction("shout", 1, true, func(args ...any) (any, error) {
		return strings.ToUpper(fmt.Sprint(args[0])) + "!", nil
	})
	if err != nil {
		log.Fatal(err)
	}
	for row, err := range conn.Query(context.Background(), "SELECT key, shout(value) FROM json_each(?)", `["go", "rust"]`) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(row.Int(0), row.Text(1))
	}
	// Output:
	// 0 GO!
	// 1 RUST!
}
