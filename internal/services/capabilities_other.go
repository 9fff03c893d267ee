//go:build (darwin || freebsd || windows) && !arm64

package services

// capabilities has nothing to say: on amd64 the image asks the processor.
func capabilities() args { return args{} }
