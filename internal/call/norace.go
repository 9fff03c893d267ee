//go:build !race

package call

func (c *call) raceAccesses() {}

//go:nosplit
func raceRelease(im *Image) { _ = &im.raceToken }

//go:nosplit
func raceAcquire(*Image) {}
