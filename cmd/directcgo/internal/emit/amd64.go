package emit

import "github.com/rustgo/rustgo/cmd/directcgo/internal/abi"

// Offsets in a Windows thread's environment block of the bounds of its stack.
const (
	tebBase         = 0x8
	tebLimit        = 0x10
	tebDeallocation = 0x1478
)

// amd64 finds Go's arguments from BX and C's frame from R13, and keeps the function
// pointer in R11. AX, R10 and X5 (X8 under System V) are scratch. No memory is
// addressed from SP, which go vet would take for Go's frame.
type amd64 struct {
	*writer
	windows       bool
	args          []string
	scratchVector string
}

func newAMD64(w *writer, windows bool) *amd64 {
	if windows {
		return &amd64{w, true, []string{"CX", "DX", "R8", "R9"}, "X5"}
	}
	return &amd64{w, false, []string{"DI", "SI", "DX", "CX", "R8", "R9"}, "X8"}
}

func (m *amd64) stub(c *call) {
	m.findStack()
	// A load can have to wait for the addresses of earlier stores, so the loads come first.
	c.loadRegisters(m, 8)
	m.op("// Tell the fault handler and the profiler where Go stopped.")
	m.op("LEAQ %s(SB), AX", c.wayName())
	m.op("MOVQ AX, %d(R13)", recordWay)
	m.op("MOVQ (BX), AX")
	m.op("MOVQ BX, %d(R13)", recordSP)
	markSP := 0
	if m.windows {
		markSP = 8
		m.op("MOVQ AX, (R12)")
		m.op("MOVQ R14, 16(R12)")
	} else {
		m.op("MOVQ AX, 8(R12)")
	}
	m.op("LEAQ 8(BX), AX")
	m.op("MOVQ AX, %d(R12)", markSP)
	if m.windows {
		m.enterBounds()
	}
	m.op("// Call on C's stack.")
	if c.frame > 0 {
		m.op("SUBQ $%d, R13", c.frame)
	}
	m.op("MOVQ R13, SP")
	c.finish(m, 8)
	m.op("MOVQ BX, SP")
	if m.windows {
		m.leaveBounds()
	}
	m.op("MOVQ $0, %d(R12)", markSP)
	if offset, ok := c.retOffset(); ok {
		m.op("NOP ret+%d(FP) // for go vet, which cannot follow the base register", offset)
	}
	m.op("CMPL %d(R13), $0", c.frame+recordGaveWay)
	m.op("JNE gaveWay")
	m.op("RET")
	m.line("gaveWay:")
	m.op("MOVQ %d(R13), AX", c.frame+recordReturn)
	m.op("JMP AX")
	m.line("slow:")
}

// findStack leaves the table in R10, the mark's address in R12 and the stack's record in R13.
func (m *amd64) findStack() {
	m.op("// Take the cached stack if this processor owns it and Go does not want to preempt.")
	m.op("MOVQ (TLS), R14")
	m.op("LEAQ ·directcgoTable(SB), R10")
	m.op("MOVL R14, AX")
	m.op("SHRL $%d, AX", cacheShift)
	m.op("ANDL $%d, AX", 1<<cacheBits-1)
	m.op("MOVQ %d(R10)(AX*8), R13", tableCache)
	m.op("TESTQ R13, R13")
	m.op("JEQ slow")
	m.op("MOVQ (R10), CX")
	m.op("MOVBLZX CX, R12")
	m.op("MOVQ (R14)(R12*1), R12")
	m.op("MOVBLZX CH, AX")
	m.op("MOVQ SP, BX")
	m.op("CMPQ BX, (R14)(AX*1)")
	m.op("JLS slow")
	m.op("MOVL CX, AX")
	m.op("SHRL $16, AX")
	m.op("MOVQ (R12)(AX*1), AX")
	m.op("CMPQ AX, %d(R13)", recordOwner)
	m.op("JNE slow")
	m.op("MOVQ 8(BX), R11")
	m.op("TESTQ R11, R11")
	m.op("JEQ slow")
	m.op("SHRQ $32, CX")
	m.op("ADDQ CX, R12")
}

var tebBounds = []int{tebBase, tebLimit, tebDeallocation}

// enterBounds leaves the address of the save area in SI, which Win64 preserves.
func (m *amd64) enterBounds() {
	m.op("// Windows checks stack probes and exceptions against the thread's bounds.")
	m.op("MOVQ %d(R10), SI", tableSaved)
	m.op("ADDQ R13, SI")
	for i, bound := range tebBounds {
		m.op("MOVQ %#x(GS), AX", bound)
		m.op("MOVQ AX, %d(SI)", 8+8*i)
	}
	m.op("MOVQ %d(R13), AX", recordBase)
	m.op("MOVQ AX, %#x(GS)", tebBase)
	m.op("MOVQ %d(R13), AX", recordLimit)
	m.op("MOVQ AX, %#x(GS)", tebLimit)
	m.op("MOVQ AX, %#x(GS)", tebDeallocation)
}

func (m *amd64) leaveBounds() {
	for i, bound := range tebBounds {
		m.op("MOVQ %d(SI), AX", 8+8*i)
		m.op("MOVQ AX, %#x(GS)", bound)
	}
}

func (m *amd64) twin(c *call) {
	m.op("LEAQ fn+0(FP), BX")
	if c.returnsPointers() {
		m.op("MOVQ $%d, R10", c.C.Result.Size)
		loop := m.loop()
		m.op("MOVQ $0, %d(BX)(R10*1)", c.goResult-8)
		m.op("SUBQ $8, R10")
		m.op("JNE %s", loop)
		m.op("GO_RESULTS_INITIALIZED")
	}
	m.op("LEAQ %s(SB), AX", c.bodyName())
	m.op("MOVQ AX, 0(SP)")
	m.op("MOVQ BX, 8(SP)")
	m.op("CALL ·%s(SB)", c.runner())
	m.op("RET")
}

func (m *amd64) body(c *call) {
	// Above the frame are the two saved registers and a word that aligns the stack.
	size := c.frame + 24
	if m.windows && size > 4096 {
		m.op("// Touch each page in turn, as a Windows stack requires.")
		m.op("MOVQ SP, AX")
		m.op("MOVQ $%d, R10", size/4096)
		loop := m.loop()
		m.op("SUBQ $4096, AX")
		m.op("TESTB AX, (AX)")
		m.op("DECQ R10")
		m.op("JNE %s", loop)
	}
	m.op("SUBQ $%d, SP", size)
	m.op("MOVQ SP, AX")
	m.op("MOVQ BX, %d(AX)", c.frame)
	m.op("MOVQ R13, %d(AX)", c.frame+8)
	m.op("MOVQ %s, BX", m.args[0])
	m.op("MOVQ AX, R13")
	m.op("MOVQ (BX), R11")
	c.loadRegisters(m, 0)
	c.finish(m, 0)
	m.op("MOVQ %d(R13), BX", c.frame)
	m.op("MOVQ %d(R13), R13", c.frame+8)
	m.op("ADDQ $%d, SP", size)
	m.op("RET")
}

var (
	amd64Move   = map[int]string{1: "MOVB", 2: "MOVW", 4: "MOVL", 8: "MOVQ"}
	amd64Zero   = map[int]string{1: "MOVBLZX", 2: "MOVWLZX", 4: "MOVL", 8: "MOVQ"}
	amd64Sign   = map[int]string{1: "MOVBQSX", 2: "MOVWQSX", 4: "MOVLQSX", 8: "MOVQ"}
	amd64Vector = map[int]string{4: "MOVSS", 8: "MOVSD"}
)

// word has fill put a value in a general register, and sends it to its place.
func (m *amd64) word(to abi.Part, fill func(register string)) {
	if to.Area == abi.General {
		fill(m.args[to.At])
		return
	}
	fill("AX")
	m.op("%s AX, %d(R13)", amd64Move[to.Size], to.At)
}

func (m *amd64) scalar(to abi.Part, from int, t *abi.Type, promoted bool) {
	if to.Area == abi.Vector && promoted {
		m.op("CVTSS2SD %d(BX), X%d", from, to.At)
		return
	}
	if to.Area == abi.Vector {
		m.load(to, from)
		return
	}
	m.word(to, func(register string) {
		switch {
		case promoted:
			m.op("CVTSS2SD %d(BX), %s", from, m.scratchVector)
			m.op("MOVQ %s, %s", m.scratchVector, register)
		case t.Kind == abi.Signed:
			m.op("%s %d(BX), %s", amd64Sign[t.Size], from, register)
		default:
			m.op("%s %d(BX), %s", amd64Zero[t.Size], from, register)
		}
	})
}

func (m *amd64) load(to abi.Part, from int) {
	if to.Area == abi.Vector {
		m.op("%s %d(BX), X%d", amd64Vector[to.Size], from, to.At)
	} else {
		m.op("%s %d(BX), %s", amd64Zero[loadWidth(to.Size)], from, m.args[to.At])
	}
}

func (m *amd64) address(to abi.Part, frame int) {
	m.word(to, func(register string) { m.op("LEAQ %d(R13), %s", frame, register) })
}

func (m *amd64) copyIn(frame, from, size int) { m.copy("R13", frame, "BX", from, size) }

func (m *amd64) copyOut(to, frame, size int) { m.copy("BX", to, "R13", frame, size) }

func (m *amd64) copy(toBase string, to int, fromBase string, from, size int) {
	done := 0
	if size > unrollLimit {
		done = size &^ 7
		m.op("MOVQ $%d, R10", done)
		loop := m.loop()
		m.op("MOVQ %d(%s)(R10*1), AX", from-8, fromBase)
		m.op("MOVQ AX, %d(%s)(R10*1)", to-8, toBase)
		m.op("SUBQ $8, R10")
		m.op("JNE %s", loop)
	}
	pieces(done, size, func(offset, width int) {
		m.op("%s %d(%s), AX", amd64Zero[width], from+offset, fromBase)
		m.op("%s AX, %d(%s)", amd64Move[width], to+offset, toBase)
	})
}

func (m *amd64) store(to int, from abi.Part) {
	if from.Area == abi.Vector {
		m.op("%s X%d, %d(BX)", amd64Vector[from.Size], from.At, to)
		return
	}
	register := []string{"AX", "DX"}[from.At]
	pieces(0, from.Size, func(offset, width int) {
		m.op("%s %s, %d(BX)", amd64Move[width], register, to+offset)
		if offset+width < from.Size {
			m.op("SHRQ $%d, %s", 8*width, register)
		}
	})
}

func (m *amd64) invoke(c *call) {
	if c.C.Variadic && !m.windows {
		m.op("MOVL $%d, AX", c.plan.Vectors)
	}
	m.op("CALL R11")
}
