package regex

// Find returns the first match in b, or nil.
func (re *Regexp) Find(b []byte) []byte {
	if start, end, ok := re.engine.Find(view(b)); ok {
		return b[start:end:end]
	}
	return nil
}

// FindString returns the first match in s, or "".
func (re *Regexp) FindString(s string) string {
	start, end, _ := re.engine.Find(s)
	return s[start:end]
}

// FindIndex returns the start and end of the first match in b, or nil.
func (re *Regexp) FindIndex(b []byte) []int { return re.FindStringIndex(view(b)) }

// FindStringIndex returns the start and end of the first match in s, or nil.
func (re *Regexp) FindStringIndex(s string) []int {
	if start, end, ok := re.engine.Find(s); ok {
		return []int{start, end}
	}
	return nil
}

// FindSubmatch returns the first match in b followed by its groups, or nil. A
// group that took no part is nil.
func (re *Regexp) FindSubmatch(b []byte) [][]byte {
	return cutBytes(b, re.FindSubmatchIndex(b))
}

// FindStringSubmatch returns the first match in s followed by its groups, or nil.
func (re *Regexp) FindStringSubmatch(s string) []string {
	return cutString(s, re.FindStringSubmatchIndex(s))
}

// FindSubmatchIndex returns the start and end of the first match in b and of each
// group, or nil. A group that took no part has -1 for both.
func (re *Regexp) FindSubmatchIndex(b []byte) []int { return re.FindStringSubmatchIndex(view(b)) }

// FindStringSubmatchIndex is [Regexp.FindSubmatchIndex] for a string.
func (re *Regexp) FindStringSubmatchIndex(s string) []int {
	if offsets := re.engine.FindAll(s, len(re.names), 1); len(offsets) > 0 {
		return offsets
	}
	return nil
}

// FindAll returns the first n matches in b, or all if n is negative. It returns
// nil if there are none. Matches do not overlap, and an empty one that abuts the
// one before is left out.
func (re *Regexp) FindAll(b []byte, n int) [][]byte {
	return cutBytes(b, re.engine.FindAll(view(b), 1, n))
}

// FindAllString is [Regexp.FindAll] for a string.
func (re *Regexp) FindAllString(s string, n int) []string {
	return cutString(s, re.engine.FindAll(s, 1, n))
}

// FindAllIndex is like [Regexp.FindAll], but gives each match as [Regexp.FindIndex] does.
func (re *Regexp) FindAllIndex(b []byte, n int) [][]int { return re.FindAllStringIndex(view(b), n) }

// FindAllStringIndex is [Regexp.FindAllIndex] for a string.
func (re *Regexp) FindAllStringIndex(s string, n int) [][]int {
	return rows(re.engine.FindAll(s, 1, n), 2)
}

// FindAllSubmatch is like [Regexp.FindAll], but gives each match as [Regexp.FindSubmatch] does.
func (re *Regexp) FindAllSubmatch(b []byte, n int) [][][]byte {
	groups := len(re.names)
	return rows(cutBytes(b, re.engine.FindAll(view(b), groups, n)), groups)
}

// FindAllStringSubmatch is [Regexp.FindAllSubmatch] for a string.
func (re *Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	groups := len(re.names)
	return rows(cutString(s, re.engine.FindAll(s, groups, n)), groups)
}

// FindAllSubmatchIndex is like [Regexp.FindAll], but gives each match as
// [Regexp.FindSubmatchIndex] does.
func (re *Regexp) FindAllSubmatchIndex(b []byte, n int) [][]int {
	return re.FindAllStringSubmatchIndex(view(b), n)
}

// FindAllStringSubmatchIndex is [Regexp.FindAllSubmatchIndex] for a string.
func (re *Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	groups := len(re.names)
	return rows(re.engine.FindAll(s, groups, n), 2*groups)
}

// Split returns the pieces of s between matches. If n is not negative there are
// at most n, and the last is the rest of s.
func (re *Regexp) Split(s string, n int) []string {
	if n == 0 {
		return nil
	}
	if s == "" && re.expr != "" {
		return []string{""}
	}
	offsets := re.engine.FindAll(s, 1, n)
	pieces := make([]string, 0, len(offsets)/2+1)
	rest, lastStart := 0, 0
	for ; len(offsets) > 0 && len(pieces) != n-1; offsets = offsets[2:] {
		// An empty match at either end of s separates nothing.
		if lastStart = offsets[0]; offsets[1] > 0 {
			pieces = append(pieces, s[rest:lastStart])
		}
		rest = offsets[1]
	}
	if lastStart < len(s) {
		pieces = append(pieces, s[rest:])
	}
	return pieces
}

// cutBytes returns the part of b for each pair of offsets.
func cutBytes(b []byte, offsets []int) [][]byte {
	if len(offsets) == 0 {
		return nil
	}
	parts := make([][]byte, len(offsets)/2)
	for i := range parts {
		if start, end := offsets[2*i], offsets[2*i+1]; start >= 0 {
			parts[i] = b[start:end:end]
		}
	}
	return parts
}

// cutString returns the part of s for each pair of offsets.
func cutString(s string, offsets []int) []string {
	if len(offsets) == 0 {
		return nil
	}
	parts := make([]string, len(offsets)/2)
	for i := range parts {
		if start, end := offsets[2*i], offsets[2*i+1]; start >= 0 {
			parts[i] = s[start:end]
		}
	}
	return parts
}

// rows divides a slice into rows that share its memory.
func rows[T any](flat []T, width int) [][]T {
	if len(flat) == 0 {
		return nil
	}
	all := make([][]T, len(flat)/width)
	for i := range all {
		all[i], flat = flat[:width:width], flat[width:]
	}
	return all
}
