// The numbers of the systems whose kernel is called directly.

// Go builds Linux's files for Android, but its assembler defines only one name.
#ifdef GOOS_android
#define GOOS_linux
#endif

#define EINTR 4
#define PROT_READ_WRITE 3

#ifdef GOOS_linux
#define MAP_FLAGS 0x22 // MAP_PRIVATE|MAP_ANONYMOUS
#define MADV_DISCARD 4 // MADV_DONTNEED
#define MREMAP_MAYMOVE 1
#define CLOCK_MONOTONIC 1
#define FUTEX_WAIT 128 // FUTEX_WAIT_PRIVATE
#define FUTEX_WAKE 129 // FUTEX_WAKE_PRIVATE

#ifdef GOARCH_amd64
#define SYS_mmap 9
#define SYS_munmap 11
#define SYS_mremap 25
#define SYS_madvise 28
#define SYS_futex 202
#define SYS_clock_gettime 228
#define SYS_getrandom 318
#else
#define SYS_futex 98
#define SYS_clock_gettime 113
#define SYS_munmap 215
#define SYS_mremap 216
#define SYS_mmap 222
#define SYS_madvise 233
#define SYS_getrandom 278
#endif
#endif

#ifdef GOOS_freebsd
#define MAP_FLAGS 0x1002 // MAP_PRIVATE|MAP_ANON
#define MADV_DISCARD 5   // MADV_FREE
#define CLOCK_MONOTONIC 4
#define FUTEX_WAIT 15 // UMTX_OP_WAIT_UINT_PRIVATE
#define FUTEX_WAKE 16 // UMTX_OP_WAKE_PRIVATE

#define SYS_munmap 73
#define SYS_madvise 75
#define SYS_clock_gettime 232
#define SYS_futex 454 // _umtx_op
#define SYS_mmap 477
#define SYS_getrandom 563
#endif
