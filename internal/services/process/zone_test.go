//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package process

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestTheLocalZoneFollowsAChangeOfTZ(t *testing.T) {
	if localZone() != time.Local {
		t.Error("the zone was not Go's at first")
	}
	winter, summer := time.Unix(1_230_000_000, 0), time.Unix(1_215_000_000, 0)
	for value, want := range map[string]string{
		"ART3":                       "ART -0300, ART -0300",
		"CET-1CEST,M3.5.0,M10.5.0/3": "CET +0100, CEST +0200",
		"<+0545>-5:45":               "+0545 +0545, +0545 +0545",
		":Australia/Sydney":          "AEDT +1100, AEST +1000",
		"/no/such/file":              "UTC +0000, UTC +0000",
		"?":                          "UTC +0000, UTC +0000",
	} {
		t.Setenv("TZ", value)
		const layout = "MST -0700"
		if got := winter.In(localZone()).Format(layout) + ", " + summer.In(localZone()).Format(layout); got != want {
			t.Errorf("TZ=%s gives %s, want %s", value, got, want)
		}
	}
}

func TestTZMayBeThePathOfAZone(t *testing.T) {
	// The first version of the format, with no changes, and one type: an hour east.
	data := "TZif" + strings.Repeat("\x00", 16+4*4) + "\x00\x00\x00\x01\x00\x00\x00\x04" + "\x00\x00\x0e\x10\x00\x00" + "ONE\x00"
	file, err := os.CreateTemp("", "zone")
	if err != nil {
		t.Fatal(err)
	}
	defer os.Remove(file.Name())
	file.WriteString(data)
	file.Close()
	t.Setenv("TZ", ":"+file.Name())
	want := map[bool]string{false: "ONE", true: "UTC"}[runtime.GOOS == "windows"]
	if name, _ := time.Now().In(localZone()).Zone(); name != want {
		t.Errorf("the zone is %s, want %s", name, want)
	}
}
