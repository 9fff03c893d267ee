//go:build !race

package rt

const raceEnabled = false

func (c *call) raceAccesses() {}

//go:nosplit
func raceRelease(im *Image) { _ = &im.raceToken }

//go:nosplit
func raceAcquire(*Image) {}
