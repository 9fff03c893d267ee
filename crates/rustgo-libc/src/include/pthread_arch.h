// An image has no thread register, so musl's record of a thread is a thread-local.
hidden __attribute__((const)) uintptr_t __get_tp(void);
