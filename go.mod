module github.com/rustgo/rustgo

go 1.24.0
