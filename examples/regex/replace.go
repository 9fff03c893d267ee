package regex

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ReplaceAll returns a copy of src with repl in place of each match. In repl, $
// means what it does in [Regexp.Expand].
func (re *Regexp) ReplaceAll(src, repl []byte) []byte {
	return re.replaceTemplate(view(src), view(repl))
}

// ReplaceAllString is [Regexp.ReplaceAll] for strings.
func (re *Regexp) ReplaceAllString(src, repl string) string {
	return string(re.replaceTemplate(src, repl))
}

// ReplaceAllLiteral returns a copy of src with repl, as it is, in place of each match.
func (re *Regexp) ReplaceAllLiteral(src, repl []byte) []byte {
	return re.replaceLiteral(view(src), view(repl))
}

// ReplaceAllLiteralString is [Regexp.ReplaceAllLiteral] for strings.
func (re *Regexp) ReplaceAllLiteralString(src, repl string) string {
	return string(re.replaceLiteral(src, repl))
}

// ReplaceAllFunc returns a copy of src with repl's result in place of each match.
func (re *Regexp) ReplaceAllFunc(src []byte, repl func([]byte) []byte) []byte {
	return replace(src, re.engine.FindAll(view(src), 1, -1), 1, func(dst []byte, match []int) []byte {
		return append(dst, repl(src[match[0]:match[1]:match[1]])...)
	})
}

// ReplaceAllStringFunc is [Regexp.ReplaceAllFunc] for strings.
func (re *Regexp) ReplaceAllStringFunc(src string, repl func(string) string) string {
	return string(replace(src, re.engine.FindAll(src, 1, -1), 1, func(dst []byte, match []int) []byte {
		return append(dst, repl(src[match[0]:match[1]])...)
	}))
}

// Expand appends template to dst, with the groups of a match in src in place of
// $1, $name, ${1} and ${name}. The match comes from [Regexp.FindSubmatchIndex].
//
// A name is as long as can be, so $1x is ${1x}. An unknown or unmatched group is
// empty, and $$ is a dollar sign.
func (re *Regexp) Expand(dst, template, src []byte, match []int) []byte {
	return re.ExpandString(dst, view(template), view(src), match)
}

// ExpandString is [Regexp.Expand] for strings.
func (re *Regexp) ExpandString(dst []byte, template, src string, match []int) []byte {
	return expand(dst, re.parseTemplate(template), src, match)
}

func (re *Regexp) replaceLiteral(src, repl string) []byte {
	return replace(src, re.engine.FindAll(src, 1, -1), 1, func(dst []byte, _ []int) []byte {
		return append(dst, repl...)
	})
}

func (re *Regexp) replaceTemplate(src, template string) []byte {
	pieces := re.parseTemplate(template)
	// The search is faster when it need not find groups.
	groups := 1
	for _, p := range pieces {
		for _, group := range p.groups {
			groups = max(groups, group+1)
		}
	}
	return replace(src, re.engine.FindAll(src, groups, -1), groups, func(dst []byte, match []int) []byte {
		return expand(dst, pieces, src, match)
	})
}

// replace copies src, and lets add append what stands for each match.
func replace[T string | []byte](src T, offsets []int, groups int, add func(dst []byte, match []int) []byte) []byte {
	dst, rest := slices.Grow([]byte(nil), len(src)), 0
	for match := range slices.Chunk(offsets, 2*groups) {
		dst = add(append(dst, src[rest:match[0]]...), match)
		rest = match[1]
	}
	if dst = append(dst, src[rest:]...); len(dst) == 0 {
		return nil // as regexp does
	}
	return dst
}

// A piece of a template is text, and then the first of some groups that matched.
// There are several when they share a name.
type piece struct {
	text   string
	groups []int
}

func expand(dst []byte, pieces []piece, src string, match []int) []byte {
	for _, p := range pieces {
		dst = append(dst, p.text...)
		for _, group := range p.groups {
			if 2*group+1 < len(match) && match[2*group] >= 0 {
				dst = append(dst, src[match[2*group]:match[2*group+1]]...)
				break
			}
		}
	}
	return dst
}

func (re *Regexp) parseTemplate(template string) (pieces []piece) {
	for {
		text, after, found := strings.Cut(template, "$")
		if !found {
			return append(pieces, piece{text: text})
		}
		if name, rest, ok := cutName(after); ok {
			pieces, template = append(pieces, piece{text, re.groupsCalled(name)}), rest
		} else {
			pieces, template = append(pieces, piece{text: template[:len(text)+1]}), strings.TrimPrefix(after, "$")
		}
	}
}

// cutName takes name or {name} from the start of s.
func cutName(s string) (name, rest string, ok bool) {
	s, braced := strings.CutPrefix(s, "{")
	rest = strings.TrimLeftFunc(s, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	name, ok = s[:len(s)-len(rest)], true
	if braced {
		rest, ok = strings.CutPrefix(rest, "}")
	}
	return name, rest, ok && name != ""
}

func (re *Regexp) groupsCalled(name string) (groups []int) {
	number, err := strconv.Atoi(name)
	isNumber := err == nil && (name[0] != '0' || name == "0")
	for group, own := range re.names {
		if isNumber && group == number || !isNumber && own == name {
			groups = append(groups, group)
		}
	}
	return groups
}
