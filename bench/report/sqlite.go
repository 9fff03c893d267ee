package main

// sqliteSection compares the SQLite example with the other drivers. A store is "memory" or "wal".
func sqliteSection(title, store string) section {
	against := func(label, work string, target float64, engines ...string) row {
		name := "Work/" + store + "/" + work + "/"
		r := row{label: label, compare: speed, ours: name + "rustgo", target: target}
		for _, engine := range engines {
			r.peers = append(r.peers, name+engine)
		}
		return r
	}
	s := section{title: title, folder: "sqlite", only: "Work/" + store, runs: 3, repeats: 2}
	for _, w := range []struct{ label, work string }{
		{"one statement that inserts 200,000 rows", "engine/insert"},
		{"indexing them", "engine/index"},
		{"scanning them", "engine/scan"},
	} {
		s.rows = append(s.rows,
			against(w.label+", speed against mattn", w.work, 0.97, "mattn"),
			against("the same, against the faster of modernc and ncruces", w.work, 1.6, "modernc", "ncruces"))
	}
	all := []string{"mattn", "modernc", "ncruces"}
	s.rows = append(s.rows,
		against("200,000 inserts through `database/sql`, speed against the fastest of the three", "sql/insert", 1.3, all...),
		against("reading them back, likewise", "sql/read", 1.2, all...),
		against("20,000 point queries from 8 goroutines, likewise", "sql/point", 1, all...),
		against("the inserts through the direct API, against ncruces' own", "direct/insert", 2, "ncruces"),
		against("reading them back, likewise", "direct/read", 1.2, "ncruces"))
	return s
}
