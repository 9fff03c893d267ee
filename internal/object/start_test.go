package object

import "github.com/rustgo/rustgo/internal/gauges"

func init() { Start(gauges.Read) }
