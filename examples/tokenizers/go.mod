module github.com/rustgo/rustgo/examples/tokenizers

go 1.24.0

require github.com/rustgo/rustgo v0.0.0

replace github.com/rustgo/rustgo => ../..

tool github.com/rustgo/rustgo/cmd/rustgo
