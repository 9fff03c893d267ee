package emit

import "github.com/rustgo/rustgo/cmd/directcgo/internal/abi"

// arm64 finds Go's arguments from R19 and C's frame from R20, and keeps the function
// pointer in R13. R9 to R12 and F16 are scratch, and the assembler uses R27 for large offsets.
type arm64 struct {
	*writer
	windows bool
}

func (m *arm64) stub(c *call) {
	m.findStack()
	c.loadRegisters(m, 8)
	m.op("// Tell the fault handler and the profiler where Go stopped.")
	m.op("MOVD $%s(SB), R9", c.wayName())
	m.op("MOVD R9, %d(R20)", recordWay)
	m.op("MOVD R19, %d(R20)", recordSP)
	m.op("MOVD R30, %d(R20)", recordPC)
	m.op("MOVD g, (R20)(R11)")
	m.op("MOVD R30, 8(R21)")
	m.op("MOVD R19, (R21)")
	m.op("// Call on C's stack.")
	m.op("MOVD R30, R22")
	if c.frame > 0 {
		m.op("SUB $%d, R20", c.frame)
	}
	m.op("MOVD R20, RSP")
	c.finish(m, 8)
	m.op("MOVD R19, RSP")
	m.op("MOVD R22, R30")
	m.op("MOVD ZR, (R21)")
	if offset, ok := c.retOffset(); ok {
		m.op("MOVD $ret+%d(FP), R9 // for go vet, which cannot follow the base register", offset)
	}
	m.op("MOVWU %d(R20), R9", c.frame+recordGaveWay)
	m.op("CBNZ R9, gaveWay")
	m.op("RET")
	m.line("gaveWay:")
	m.op("MOVD %d(R20), R9", c.frame+recordReturn)
	m.op("JMP (R9)")
	m.line("slow:")
}

// findStack leaves the save area's offset in R11, the mark's address in R21 and the record in R20.
func (m *arm64) findStack() {
	m.op("// Take the cached stack if this processor owns it and Go does not want to preempt.")
	m.op("MOVD $·directcgoTable(SB), R11")
	m.op("UBFX $%d, g, $%d, R9", cacheShift, cacheBits)
	m.op("ADD R9<<3, R11, R9")
	m.op("ADD $%d, R9", tableCache)
	m.op("LDAR (R9), R20")
	m.op("CBZ R20, slow")
	m.op("LDP (R11), (R12, R11)")
	m.op("UBFX $0, R12, $8, R9")
	m.op("MOVD (g)(R9), R21")
	m.op("UBFX $8, R12, $8, R9")
	m.op("MOVD (g)(R9), R9")
	m.op("MOVD RSP, R19")
	m.op("CMP R9, R19")
	m.op("BLS slow")
	m.op("UBFX $16, R12, $16, R9")
	m.op("MOVD (R21)(R9), R9")
	m.op("MOVD %d(R20), R10", recordOwner)
	m.op("CMP R9, R10")
	m.op("BNE slow")
	m.op("MOVD 8(R19), R13")
	m.op("CBZ R13, slow")
	m.op("ADD R12>>32, R21")
}

func (m *arm64) twin(c *call) {
	m.op("MOVD $fn+0(FP), R19")
	if c.returnsPointers() {
		m.op("ADD $%d, R19, R10", c.goResult)
		m.op("MOVD $%d, R12", c.C.Result.Size/8)
		loop := m.loop()
		m.op("MOVD.P ZR, 8(R10)")
		m.op("SUB $1, R12")
		m.op("CBNZ R12, %s", loop)
		m.op("GO_RESULTS_INITIALIZED")
	}
	m.op("MOVD $%s(SB), R9", c.bodyName())
	m.op("MOVD R9, 8(RSP)")
	m.op("MOVD R19, 16(RSP)")
	m.op("CALL ·%s(SB)", c.runner())
	m.op("RET")
}

func (m *arm64) body(c *call) {
	m.op("SUB $32, RSP")
	m.op("MOVD RSP, R9")
	m.op("STP (R19, R20), (R9)")
	m.op("STP (R27, R30), 16(R9)")
	if m.windows && c.frame > 4096 {
		m.op("// Touch each page in turn, as a Windows stack requires.")
		m.op("MOVD R9, R10")
		m.op("MOVD $%d, R12", c.frame/4096)
		loop := m.loop()
		m.op("SUB $4096, R10")
		m.op("MOVD (R10), R11")
		m.op("SUB $1, R12")
		m.op("CBNZ R12, %s", loop)
	}
	m.op("MOVD R0, R19")
	m.op("SUB $%d, R9, R20", c.frame)
	m.op("MOVD R20, RSP")
	m.op("MOVD (R19), R13")
	c.loadRegisters(m, 0)
	c.finish(m, 0)
	m.op("ADD $%d, R20, R9", c.frame)
	m.op("LDP (R9), (R19, R20)")
	m.op("LDP 16(R9), (R27, R30)")
	m.op("ADD $32, R9, RSP")
	m.op("RET")
}

var (
	arm64Sign   = map[int]string{1: "MOVB", 2: "MOVH", 4: "MOVW", 8: "MOVD"}
	arm64Zero   = map[int]string{1: "MOVBU", 2: "MOVHU", 4: "MOVWU", 8: "MOVD"}
	arm64Vector = map[int]string{4: "FMOVS", 8: "FMOVD"}
)

// word has fill put a value in a general register, and sends it to its place.
func (m *arm64) word(to abi.Part, fill func(register int)) {
	if to.Area == abi.General {
		fill(to.At)
		return
	}
	fill(9)
	m.op("%s R9, %d(R20)", arm64Sign[to.Size], to.At)
}

func (m *arm64) scalar(to abi.Part, from int, t *abi.Type, promoted bool) {
	if promoted {
		m.op("FMOVS %d(R19), F16", from)
	}
	if to.Area == abi.Vector && promoted {
		m.op("FCVTSD F16, F%d", to.At)
		return
	}
	if to.Area == abi.Vector {
		m.load(to, from)
		return
	}
	m.word(to, func(register int) {
		switch {
		case promoted:
			m.op("FCVTSD F16, F16")
			m.op("FMOVD F16, R%d", register)
		case t.Kind == abi.Signed:
			m.op("%s %d(R19), R%d", arm64Sign[t.Size], from, register)
		default:
			m.op("%s %d(R19), R%d", arm64Zero[t.Size], from, register)
		}
	})
}

func (m *arm64) load(to abi.Part, from int) {
	if to.Area == abi.Vector {
		m.op("%s %d(R19), F%d", arm64Vector[to.Size], from, to.At)
	} else {
		m.op("%s %d(R19), R%d", arm64Zero[loadWidth(to.Size)], from, to.At)
	}
}

func (m *arm64) address(to abi.Part, frame int) {
	m.word(to, func(register int) { m.op("ADD $%d, R20, R%d", frame, register) })
}

func (m *arm64) copyIn(frame, from, size int) { m.copy("R20", frame, "R19", from, size) }

func (m *arm64) copyOut(to, frame, size int) { m.copy("R19", to, "R20", frame, size) }

func (m *arm64) copy(toBase string, to int, fromBase string, from, size int) {
	done := 0
	if size > unrollLimit {
		done = size &^ 7
		m.op("ADD $%d, %s, R10", from, fromBase)
		m.op("ADD $%d, %s, R11", to, toBase)
		m.op("MOVD $%d, R12", done/8)
		loop := m.loop()
		m.op("MOVD.P 8(R10), R9")
		m.op("MOVD.P R9, 8(R11)")
		m.op("SUB $1, R12")
		m.op("CBNZ R12, %s", loop)
	}
	pieces(done, size, func(offset, width int) {
		m.op("%s %d(%s), R9", arm64Zero[width], from+offset, fromBase)
		m.op("%s R9, %d(%s)", arm64Sign[width], to+offset, toBase)
	})
}

func (m *arm64) store(to int, from abi.Part) {
	if from.Area == abi.Vector {
		m.op("%s F%d, %d(R19)", arm64Vector[from.Size], from.At, to)
		return
	}
	pieces(0, from.Size, func(offset, width int) {
		m.op("%s R%d, %d(R19)", arm64Sign[width], from.At, to+offset)
		if offset+width < from.Size {
			m.op("LSR $%d, R%d", 8*width, from.At)
		}
	})
}

func (m *arm64) invoke(*call) { m.op("CALL (R13)") }
