//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package files

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rustgo/rustgo/internal/services/errno"
)

// An open directory is swapped for a link, as in the race that remove_dir_all must survive.
func TestNamesInADirectoryDoNotFollowASwap(t *testing.T) {
	for _, usedBefore := range []bool{false, true} {
		top := t.TempDir()
		tree, outside := filepath.Join(top, "tree"), filepath.Join(top, "outside")
		if err := errors.Join(os.MkdirAll(tree+"/sub", 0o777), os.MkdirAll(outside+"/sub", 0o777)); err != nil {
			t.Fatal(err)
		}
		directory, err := place{path: tree}.open(openDirectory|openNoFollow, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer directory.Close()
		if usedBefore {
			_, err = directory.root()
		}
		if err := errors.Join(err, os.Rename(tree, tree+".moved"), os.Symlink(outside, tree)); err != nil {
			t.Fatal(err)
		}

		sub := place{from: directory, path: "sub"}
		strayed, err := sub.open(openDirectory|openNoFollow, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer strayed.Close()
		if err := sub.confirm(strayed.os); err != errno.ESTALE {
			t.Errorf("opening a directory outside the tree gave %v", err)
		}
		err = sub.remove(true)
		if _, gone := os.Stat(outside + "/sub"); gone != nil || (err == nil) != usedBefore {
			t.Errorf("removing gave %v, and the directory outside %v", err, gone)
		}
	}
}
