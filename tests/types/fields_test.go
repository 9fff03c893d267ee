package types

import (
	"strings"
	"testing"
	"time"
)

func TestFieldsArrive(t *testing.T) {
	for range 3 {
		equal(t, DescribeParcel(Parcel{"Zoë", 3, []byte{1, 2}, ColorGreen, 'é', -1.5}),
			`Parcel { sender: "Zoë", weight: 3, contents: [1, 2], color: Green, mark: 'é', heat: Celsius(-1.5) }`)
		equal(t, list(NegateBoth(Reading{-3, 0.5}, Reading{4, -2})), list(Reading{3, -0.5}, uint8(7), Reading{-4, 2}))
		equal(t, PrefixOf("prefix", 3), Prefix{"pre", 3})
		for _, text := range []string{"", "short", strings.Repeat("long", 1000)} {
			equal(t, list(AgeStamp(2, Stamp{false, text, time.Second}, Reading{1, 1.5})), list(Stamp{true, text, 4 * time.Second}, true, nil))
		}
		equal(t, list(AgeStamp(2, Stamp{Text: "none"}, Reading{})), list(Stamp{}, false, nil))
		if stamp, ok, err := AgeStamp(2, Stamp{Text: "it"}, Reading{F0: -1}); stamp != (Stamp{}) || ok || err == nil || err.Error() != "it cannot get younger" {
			t.Errorf("got %v, %v, %v", stamp, ok, err)
		}
	}
}

func TestARefusalNamesTheField(t *testing.T) {
	for reason, parcel := range map[string]Parcel{
		"Sender: invalid UTF-8 at byte 2":     {Sender: "ab\xff"},
		"Weight: -1 is negative":              {Weight: -1},
		"Color: 3 is not a value of the enum": {Color: 3},
		"Mark: 0xd800 is not a valid char":    {Mark: 0xd800},
	} {
		refuses(t, "parcel", reason, func() { DescribeParcel(parcel) })
	}
	_, _, err := AgeStamp(0, Stamp{Age: -5}, Reading{})
	isRefusal(t, err, "stamp", "Age: -5 is negative")
}
