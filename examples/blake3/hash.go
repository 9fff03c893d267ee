package blake3

// Sum256 returns the hash of data.
func Sum256(data []byte) [Size]byte {
	switch {
	case len(data) > BlockSize:
		return sumAny(data)
	case len(data) == BlockSize:
		return sumBlock((*[BlockSize]byte)(data), uint8(BlockSize))
	}
	var padded [BlockSize]byte
	return sumBlock(&padded, uint8(copy(padded[:], data)))
}

// Sum appends the hash of the input so far to b.
func (h *Hasher) Sum(b []byte) []byte {
	sum := h.Sum256()
	return append(b, sum[:]...)
}

// Size returns [Size].
func (*Hasher) Size() int { return Size }

// BlockSize returns [BlockSize].
func (*Hasher) BlockSize() int { return BlockSize }
