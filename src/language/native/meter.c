/* Counts the basic blocks of a C, C++ or Rust program in its tally, which plan/tally.rs describes.
 *
 * A block of the student's counts. A block of a library's counts while a function of the student's is on the stack, and
 * goes to that function's line. A probe's never counts.
 *
 * It is linked with a student's code, which may define any name of the C library, and so it calls none. */
#include <stddef.h>
#include <stdint.h>

enum { TALLY = 5, CELL = 4, MAX_FRAMES = 256 };
enum { LIBRARY, PROBE, FIRST_LINE };
enum { NOT_STARTED, COUNTING, STOPPED };

typedef struct {
  uint64_t state, stop_at, total, count_of_counts;
  uint64_t counts[];
} Tally;

typedef struct {
  uint64_t distance_from_hook, count_of_cells;
  uint32_t cells[];
} Map;

/* A call of a student's function. It has returned once its frame holds another return address. */
typedef struct {
  uintptr_t const *base;
  uintptr_t returns_to;
  uint32_t line;
} Frame;

static Tally *tally;
static Map const *map;
static __thread Frame frames[MAX_FRAMES];
static __thread int depth, pauses;

#ifdef __x86_64__
enum { CLOSE = 3, LSEEK = 8, MMAP = 9, EXIT = 231 };

static long call_kernel(long call, long a, long b, long c, long d, long e) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = 0;
  __asm__ volatile("syscall" : "+a"(call) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
  return call;
}
#else
enum { CLOSE = 57, LSEEK = 62, MMAP = 222, EXIT = 94 };

static long call_kernel(long call, long a, long b, long c, long d, long e) {
  register long x8 __asm__("x8") = call, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = 0;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
}
#endif

__attribute__((noreturn)) static void end_program(void) {
  for (;;) call_kernel(EXIT, 70, 0, 0, 0, 0);
}

/* A constructor of the student's may come before this one, and so each block makes sure of it too. */
__attribute__((constructor, cold)) static void start(void) {
  enum { FROM_END = 2, READ_AND_WRITE = 3, SHARED = 1 };
  if (tally) return;
  long len = call_kernel(LSEEK, TALLY, 0, FROM_END, 0, 0);
  long address = len > 0 ? call_kernel(MMAP, 0, len, READ_AND_WRITE, SHARED, TALLY) : -1;
  if (address < 0) end_program();
  call_kernel(CLOSE, TALLY, 0, 0, 0, 0);

  tally = (Tally *)address;
  map = (Map const *)(tally->counts + tally->count_of_counts);
  if (tally->state == NOT_STARTED) tally->state = COUNTING;
}

static void count(uint32_t line) {
  /* Threads and forked processes share the total. A line's count only explains it, and may miss a few. */
  if (__atomic_fetch_add(&tally->total, 1, __ATOMIC_RELAXED) >= tally->stop_at) {
    tally->state = STOPPED;
    end_program();
  }
  tally->counts[line]++;
}

/* Forgets the calls that are over, as seen from the frame at `base`. The stack grows downwards. */
static void unwind_to(uintptr_t const *base) {
  while (depth && (frames[depth - 1].base < base || frames[depth - 1].base[1] != frames[depth - 1].returns_to)) depth--;
}

void __sanitizer_cov_trace_pc(void) {
  if (!tally) start();
  if (pauses) return;

  uintptr_t const *own_base = __builtin_frame_address(0), *base = (uintptr_t const *)own_base[0];
  uintptr_t first_cell = (uintptr_t)__sanitizer_cov_trace_pc + map->distance_from_hook;
  uintptr_t cell = ((uintptr_t)__builtin_return_address(0) - 1 - first_cell) / CELL;
  uint32_t number = cell < map->count_of_cells ? map->cells[cell] : LIBRARY;

  unwind_to(base);
  if (number == LIBRARY) {
    if (depth) count(frames[depth - 1].line);
    return;
  }

  /* This frame is noted afresh, or is a probe's into which a student's function was inlined. */
  if (depth && frames[depth - 1].base == base) depth--;
  if (number == PROBE) return;
  if (depth == MAX_FRAMES) depth--;
  frames[depth++] = (Frame){base, base[1], number};
  count(number);
}

/* The probe's helper pauses the count with 1 while it walks a graph, and goes on with -1. */
void __fairmark_pause(int by) { pauses += by; }

/* Rust seeds its hash tables from this, and their work would otherwise differ between runs. */
__attribute__((weak)) long getrandom(void *buffer, size_t len, unsigned flags) {
  static __thread uint64_t state;
  (void)flags;
  for (size_t i = 0; i < len; i++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    ((unsigned char *)buffer)[i] = (unsigned char)(state >> 56);
  }
  return (long)len;
}
