// Package rename lets mattn's driver and ncruces' share a program, although both register as "sqlite3".
//
// They offer only the linker's -X flag for that, which a plain "go test" would lack. This package
// starts before them: Go takes packages in the order of their paths, and they must wait for "sync".
package rename

import _ "unsafe" // for go:linkname

//go:linkname ncrucesName github.com/ncruces/go-sqlite3/driver.driverName
var ncrucesName string

func init() { ncrucesName = "sqlite-ncruces" }
