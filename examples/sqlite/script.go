package sqlite

import "strings"

// split returns the statements of a script, without the blanks, comments and semicolons between them.
// rusqlite can do that only while it borrows the text, and one statement may depend on the last having run.
func split(script string) (statements []string) {
	var (
		start   = -1
		opening = true // only words that can come before TRIGGER have been seen
		trigger bool
		last    [2]string
	)
	for at := 0; at < len(script); {
		length, blank := nextToken(script[at:])
		token := script[at : at+length]
		switch {
		case blank:
		// A trigger has semicolons of its own, and ends with "; END;".
		case token == ";" && (!trigger || last[0] == ";" && strings.EqualFold(last[1], "END")):
			if start >= 0 {
				statements = append(statements, script[start:at])
			}
			start, opening, trigger = -1, true, false
		default:
			if start < 0 {
				start = at
			}
			if opening {
				trigger = strings.EqualFold(token, "TRIGGER")
				opening = isOneOf(token, "EXPLAIN", "QUERY", "PLAN", "CREATE", "TEMP", "TEMPORARY")
			}
			last = [2]string{last[1], token}
		}
		at += length
	}
	if start >= 0 {
		statements = append(statements, script[start:])
	}
	return statements
}

// nextToken measures a word, a quoted text, a comment or one other character.
// A doubled quote reads as two texts in a row, which serves as well.
func nextToken(sql string) (length int, blank bool) {
	through := func(skip int, end string) int {
		if at := strings.Index(sql[skip:], end); at >= 0 {
			return skip + at + len(end)
		}
		return len(sql)
	}
	switch sql[0] {
	case ' ', '\t', '\n', '\f', '\r':
		return 1, true
	case '\'', '"', '`':
		return through(1, sql[:1]), false
	case '[':
		return through(1, "]"), false
	}
	const byteOrderMark = "\ufeff"
	switch {
	case strings.HasPrefix(sql, "--"):
		return through(2, "\n"), true
	case strings.HasPrefix(sql, "/*"):
		return through(2, "*/"), true
	case strings.HasPrefix(sql, byteOrderMark):
		return len(byteOrderMark), true
	}
	for length < len(sql) && isInWord(sql[length]) {
		length++
	}
	return max(length, 1), false
}

func isInWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

func isOneOf(word string, keywords ...string) bool {
	for _, keyword := range keywords {
		if strings.EqualFold(word, keyword) {
			return true
		}
	}
	return false
}

func isPragma(statement string) bool {
	length, _ := nextToken(statement)
	return strings.EqualFold(statement[:length], "PRAGMA")
}
