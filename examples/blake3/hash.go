package blake3

// Sum appends the hash of the input so far to b.
func (h *Hasher) Sum(b []byte) []byte {
	sum := h.Sum256()
	return append(b, sum[:]...)
}

// Size returns [Size].
func (*Hasher) Size() int { return Size }

// BlockSize returns [BlockSize].
func (*Hasher) BlockSize() int { return BlockSize }
