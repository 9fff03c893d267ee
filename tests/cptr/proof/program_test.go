//go:build linux && amd64 && !race

package proof

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The C needs no header and no library, so that any compiler's output links.
const cPrelude = `
#ifdef WINDOWS_CONVENTION
#define API __attribute__((ms_abi))
#define __builtin_va_list __builtin_ms_va_list
#define __builtin_va_start __builtin_ms_va_start
#define SPLITS(before, T) ((before) == 7 && WORDS(T) == 2)
#else
#define API
#define SPLITS(before, T) 0
#endif
#define WORDS(T) (sizeof(T) > 8 && sizeof(T) <= 16 ? 2 : 1)
#define true 1
#define false 0
#define at(n) ((void *)(arena + (n)))
#define CHECK(value, want) if ((value) != (want)) wrong = __LINE__
static char arena[256];
static int wrong, calls;
void *get_arena(void) { return arena; }
int take_wrong(void) { int line = calls == 1 ? wrong : -1; wrong = calls = 0; return line; }
`

const mainGo = `package main

// void *get_arena(void);
// int take_wrong(void);
// void *get_function(int);
import "C"

import (
	"fmt"
	"os"

	"proof/binding"
)

func main() {
	binding.Arena = C.get_arena()
	passed := 0
	for i, check := range binding.Checks {
		if C.get_function(C.int(i)) == nil {
			continue
		}
		// The first call of all fills the cache; later ones take the fast path.
		for _, blocking := range []bool{false, false, true} {
			field := check(C.get_function(C.int(i)), blocking)
			if line := C.take_wrong(); line != 0 || field != "" {
				fmt.Printf("f%d, blocking=%v: wrong at C line %d, result field %q\n", i, blocking, line, field)
				os.Exit(1)
			}
		}
		passed++
	}
	fmt.Println(passed, "passed")
}
`

// program is the source of one batch: C functions, Go declarations, and Go that calls them.
type program struct {
	c, declarations, checks strings.Builder
	count                   int
}

func newProgram(r *rand.Rand, signatures []signature) *program {
	p := &program{count: len(signatures)}
	p.c.WriteString(cPrelude)
	p.declarations.WriteString("package binding\n\nimport \"unsafe\"\n")
	p.checks.WriteString("package binding\n\nimport \"unsafe\"\n\nvar Arena unsafe.Pointer\n\n" +
		"func at(n int) unsafe.Pointer { return unsafe.Add(Arena, n) }\n")
	var cases, checks string
	for i, s := range signatures {
		p.add(r, i, s)
		cases += fmt.Sprintf("case %d: return %s ? 0 : f%[1]d;\n", i, disputed(i, s))
		checks += fmt.Sprintf("check%d,\n", i)
	}
	fmt.Fprintf(&p.c, "void *get_function(int i) { switch (i) {\n%s} return 0; }\n", cases)
	fmt.Fprintf(&p.checks, "var Checks = []func(unsafe.Pointer, bool) string{\n%s}\n", checks)
	return p
}

// disputed returns a C condition that leaves a signature out for Windows on arm64. When a named
// struct of a variadic function starts in x7, Microsoft splits it, as directcgo does, and clang does not.
func disputed(n int, s signature) string {
	condition, before := "0", "0"
	for i := range s.fixed {
		condition += fmt.Sprintf(" || SPLITS(%s, T%d_%d)", before, n, i)
		before += fmt.Sprintf(" + WORDS(T%d_%d)", n, i)
	}
	return condition
}

func (p *program) add(r *rand.Rand, n int, s signature) {
	var cBody, goBody strings.Builder
	var cParams []string
	goParams, goArgs := "fn unsafe.Pointer", "fn"
	for i, t := range s.params {
		name := fmt.Sprint("a", i)
		typeName := p.define(fmt.Sprintf("T%d_%d", n, i), t)
		goParams, goArgs = goParams+", "+name+" "+typeName, goArgs+", "+name
		if s.fixed == 0 || i < s.fixed {
			cParams = append(cParams, typeName+" "+name)
		} else if t.promoted != "" {
			fmt.Fprintf(&cBody, "%[1]s %[2]s = __builtin_va_arg(rest, %[1]s);\n", t.promoted, name)
		} else {
			fmt.Fprintf(&cBody, "%[1]s %[2]s = __builtin_va_arg(rest, %[1]s);\n", typeName, name)
		}
		if i == s.fixed-1 {
			fmt.Fprintf(&cBody, "__builtin_va_list rest; __builtin_va_start(rest, %s);\n", name)
		}
		fmt.Fprintf(&goBody, "var %s %s\n", name, typeName)
		t.leaves(name, func(path string, scalar *shape) {
			value := scalar.literal(r)
			fmt.Fprintf(&goBody, "%s = %s\n", path, value)
			fmt.Fprintf(&cBody, "CHECK(%s, %s);\n", path, value)
		})
	}
	directive := ""
	if s.fixed > 0 {
		cParams, directive = append(cParams, "..."), fmt.Sprintf("//directcgo:variadic %d\n", s.fixed)
	}
	cResult, goResult, assign := "void", "", ""
	if s.result != nil {
		goResult = p.define(fmt.Sprint("R", n), s.result)
		cResult, assign = goResult, "r = "
		fmt.Fprintf(&goBody, "var r %s\n", goResult)
	}
	fmt.Fprintf(&goBody, "if blocking { %[1]sB%[2]d(%[3]s) } else { %[1]sF%[2]d(%[3]s) }\n", assign, n, goArgs)
	if s.result != nil {
		fmt.Fprintf(&cBody, "%s r;\n", cResult)
		s.result.leaves("r", func(path string, scalar *shape) {
			value := scalar.literal(r)
			fmt.Fprintf(&cBody, "%s = %s;\n", path, value)
			fmt.Fprintf(&goBody, "if %s != %s { return %q }\n", path, value, path)
		})
		cBody.WriteString("return r;\n")
	}
	// A frame address that is not a multiple of 16 shows a misaligned stack.
	fmt.Fprintf(&p.c, "static API %s f%d(%s) {\ncalls++;\n_Alignas(16) char local[16]; volatile __UINT64_TYPE__ where = (__UINT64_TYPE__)local; CHECK(where %% 16, 0);\n%s}\n",
		cResult, n, strings.Join(cParams, ", "), &cBody)
	fmt.Fprintf(&p.declarations, "\n%[1]sfunc F%[2]d(%[3]s) %[4]s\n\n//directcgo:blocking\n%[1]sfunc B%[2]d(%[3]s) %[4]s\n", directive, n, goParams, goResult)
	fmt.Fprintf(&p.checks, "\nfunc check%d(fn unsafe.Pointer, blocking bool) string {\n%sreturn \"\"\n}\n", n, &goBody)
}

func (p *program) define(name string, s *shape) string {
	fmt.Fprintf(&p.c, "typedef %s;\n", s.inC(name))
	fmt.Fprintf(&p.declarations, "\ntype %s = %s\n", name, s.inGo())
	return name
}
