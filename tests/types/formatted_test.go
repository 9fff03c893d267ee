package types

import (
	"bytes"
	_ "embed"
	"go/format"
	"testing"
)

var (
	//go:embed rustgo_api.go
	apiSource []byte
	//go:embed rustgo_wire.go
	wireSource []byte
)

func TestGeneratedFilesAreFormatted(t *testing.T) {
	for name, source := range map[string][]byte{"rustgo_api.go": apiSource, "rustgo_wire.go": wireSource} {
		if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
			t.Errorf("gofmt would change %s (error %v)", name, err)
		}
	}
}
