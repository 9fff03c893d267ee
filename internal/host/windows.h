#define MEM_COMMIT_RESERVE 0x3000
#define MEM_RELEASE 0x8000
#define MEM_RESET 0x80000
#define PAGE_READWRITE 4

// The start of 1970, in the 100 ns units of a FILETIME.
#define UNIX_EPOCH 116444736000000000

// Windows' stack probe walks down from the TEB's StackLimit, which belongs to
// the thread's own stack. With a limit of 0 it does nothing.
#define TEB_StackLimit 0x10
