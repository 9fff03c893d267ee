//go:build amd64 || arm64

package files

import "testing"

func TestAPathStartsAtItsLastDrive(t *testing.T) {
	for path, want := range map[string]string{
		"C:/b":      "C:/b",
		"C:/a/D:/b": "D:/b",
		`a/D:\b`:    `D:\b`,
		"/C:/b":     "C:/b",
		"./C:/b":    "C:/b",
		"/../C:/b":  "C:/b",
		"//?/C:/b":  "//?/C:/b",
		"//./C:/b":  "//./C:/b",
		"/a/b":      "/a/b",
	} {
		if got := fromLastDrive(path); got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
}
