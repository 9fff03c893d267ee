package regex

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
)

// translate writes a parsed pattern in the regex crate's syntax. The two look
// alike, but there \d, \w, \s and \b cover all of Unicode, && and -- are operators
// in a class, and \Q is unknown. Spelling each class out also keeps Go's Unicode tables.
func translate(out *strings.Builder, re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			ranges := []rune{r, r}
			if re.Flags&syntax.FoldCase != 0 {
				for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
					ranges = append(ranges, other, other)
				}
			}
			writeClass(out, ranges)
		}
	case syntax.OpCharClass:
		writeClass(out, re.Rune)
	case syntax.OpCapture:
		writeGroup(out, "(", re.Sub, "")
	case syntax.OpConcat:
		writeGroup(out, "(?:", re.Sub, "")
	case syntax.OpAlternate:
		writeGroup(out, "(?:", re.Sub, "|")
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		writeGroup(out, "(?:", re.Sub, "")
		switch {
		case re.Op != syntax.OpRepeat:
			out.WriteString(spellings[re.Op])
		case re.Max < 0:
			fmt.Fprintf(out, "{%d,}", re.Min)
		default:
			fmt.Fprintf(out, "{%d,%d}", re.Min, re.Max)
		}
		if re.Flags&syntax.NonGreedy != 0 {
			out.WriteByte('?')
		}
	default:
		out.WriteString(spellings[re.Op])
	}
}

var spellings = [...]string{
	syntax.OpNoMatch:        `[a&&b]`,
	syntax.OpEmptyMatch:     ``,
	syntax.OpAnyCharNotNL:   `.`,
	syntax.OpAnyChar:        `(?s:.)`,
	syntax.OpBeginLine:      `(?m:^)`,
	syntax.OpEndLine:        `(?m:$)`,
	syntax.OpBeginText:      `\A`,
	syntax.OpEndText:        `\z`,
	syntax.OpWordBoundary:   `(?-u:\b)`,
	syntax.OpNoWordBoundary: `(?-u:\B)`,
	syntax.OpStar:           `*`,
	syntax.OpPlus:           `+`,
	syntax.OpQuest:          `?`,
}

func writeGroup(out *strings.Builder, opening string, parts []*syntax.Regexp, separator string) {
	out.WriteString(opening)
	for i, part := range parts {
		if i > 0 {
			out.WriteString(separator)
		}
		translate(out, part)
	}
	out.WriteByte(')')
}

// writeClass writes pairs of first and last runes, less the surrogates, which
// Rust cannot name and no text holds.
func writeClass(out *strings.Builder, ranges []rune) {
	const firstSurrogate, lastSurrogate = 0xD800, 0xDFFF
	var class []byte
	for ; len(ranges) > 0; ranges = ranges[2:] {
		first, last := ranges[0], ranges[1]
		if firstSurrogate <= first && first <= lastSurrogate {
			first = lastSurrogate + 1
		}
		if firstSurrogate <= last && last <= lastSurrogate {
			last = firstSurrogate - 1
		}
		if first <= last {
			class = fmt.Appendf(class, `\x{%x}-\x{%x}`, first, last)
		}
	}
	if class == nil {
		out.WriteString(spellings[syntax.OpNoMatch])
		return
	}
	fmt.Fprintf(out, "[%s]", class)
}
