package recipes

import (
	"slices"
	"strings"
	"testing"
)

// find returns what each map in a tree has under key.
func find(tree any, key string) (found []any) {
	switch tree := tree.(type) {
	case []any:
		for _, item := range tree {
			found = append(found, find(item, key)...)
		}
	case object:
		for name, value := range tree {
			if name == key {
				found = append(found, value)
			}
			found = append(found, find(value, key)...)
		}
	}
	return found
}

func TestAQuerysTreeNamesItsTables(t *testing.T) {
	statements := must(ParseSQL(`
		SELECT name FROM users JOIN orders ON users.id = orders.user_id
		WHERE total > (SELECT avg(total) FROM "prix réduits") AND note = 'it''s';
		COMMIT`))
	equal(t, len(statements), 2)
	var tables []string
	for _, table := range find(statements[0], "Table") {
		tables = append(tables, find(table.(object)["name"], "value")[0].(string))
	}
	slices.Sort(tables)
	equal(t, tables, []string{"orders", "prix réduits", "users"})
	equal(t, find(statements[0], "SingleQuotedString"), []any{"it's"})
}

func TestALongExpressionComesBackWhole(t *testing.T) {
	// The parser loops over these, but each is a level of the tree.
	statements := must(ParseSQL("SELECT 1" + strings.Repeat(" + 1", 2000)))
	equal(t, len(find(statements, "BinaryOp")), 2000)
}

func TestBadSQLIsAnError(t *testing.T) {
	_, err := ParseSQL("SELECT * FROM")
	fails(t, err, "found: EOF")
}
