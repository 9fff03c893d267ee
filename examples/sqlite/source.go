package sqlite

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A source is a parsed data source name.
type source struct {
	// name is the path or URI that SQLite gets.
	name        string
	pragmas     []string
	begin       string
	location    *time.Location
	busyTimeout time.Duration
}

// shorthands are the options that set one pragma. Their order matters: the file's layout
// must be set before anything writes.
var shorthands = []struct{ pragma, alias string }{
	{"busy_timeout", "timeout"},
	{"auto_vacuum", "vacuum"},
	{"locking_mode", "locking"},
	{"journal_mode", "journal"},
	{"synchronous", "sync"},
	{"foreign_keys", "fk"},
	{"defer_foreign_keys", "defer_fk"},
	{"recursive_triggers", "rt"},
	{"case_sensitive_like", "cslike"},
	{"cache_size", "cache_size"},
	{"secure_delete", "secure_delete"},
	{"query_only", "query_only"},
}

func parseSource(dataSource string) (source, error) {
	name, query, _ := strings.Cut(dataSource, "?")
	s := source{name: name, begin: "BEGIN", busyTimeout: 5 * time.Second}
	if !strings.HasPrefix(name, "file:") {
		s.name = filepath.ToSlash(name)
	}
	options := url.Values{}
	var sqlitesOwn []string
	for option := range strings.SplitSeq(query, "&") {
		if strings.HasPrefix(option, "_") {
			key, value, _ := strings.Cut(option, "=")
			value, err := url.QueryUnescape(value)
			if err != nil {
				return s, fmt.Errorf("sqlite: option %s: %w", key, err)
			}
			options.Add(key[1:], value)
		} else if option != "" {
			sqlitesOwn = append(sqlitesOwn, option)
		}
	}
	if sqlitesOwn != nil {
		// SQLite reads options such as mode=ro only from a URI.
		if !strings.HasPrefix(name, "file:") {
			s.name = "file:" + url.PathEscape(s.name)
		}
		s.name += "?" + strings.Join(sqlitesOwn, "&")
	}
	err := s.apply(options)
	return s, err
}

func (s *source) apply(options url.Values) (err error) {
	take := func(key string) []string {
		defer delete(options, key)
		return options[key]
	}
	for _, shorthand := range shorthands {
		for _, value := range append(take(shorthand.alias), take(shorthand.pragma)...) {
			s.pragmas = append(s.pragmas, shorthand.pragma+" = "+value)
		}
	}
	s.pragmas = slices.DeleteFunc(append(s.pragmas, take("pragma")...), func(pragma string) bool {
		return applyBusyTimeout("PRAGMA "+pragma, &s.busyTimeout)
	})
	for _, lock := range take("txlock") {
		if !slices.Contains([]string{"deferred", "immediate", "exclusive"}, strings.ToLower(lock)) {
			return fmt.Errorf("sqlite: option _txlock is %q: use deferred, immediate or exclusive", lock)
		}
		s.begin = "BEGIN " + lock
	}
	for _, zone := range take("loc") {
		if zone == "auto" {
			zone = "Local"
		}
		if s.location, err = time.LoadLocation(zone); err != nil {
			return fmt.Errorf("sqlite: option _loc: %w", err)
		}
	}
	if len(options) > 0 {
		return fmt.Errorf("sqlite: unknown option _%s: set any pragma with _pragma=name(value)", slices.Min(slices.Collect(maps.Keys(options))))
	}
	return nil
}
