/* The body of the probe helper for C and C++. It is compiled once for a whole class.
 *
 * It is linked with a student's code, which may define `read`, `write` or a `strlen` of its own. So of the C library it
 * calls only `realloc` and `free`, which no program can redefine and still work. */
#define _POSIX_C_SOURCE 200809L
#include "fairmark.h"
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

enum { STDERR = 2, REQUESTS = 3, ANSWERS = 4, MAX_WORDS = 32, MAX_COUNTERS = 32, MAX_DEGREE = 1 << 16 };

typedef struct {
  char *bytes;
  size_t len, room;
} Buffer;

static Buffer input, words, output;
static char *next_line, *line, *word[MAX_WORDS];
static int word_count, answering;
static size_t answer_start, max_nodes = 1000000;
static long live;
static struct {
  char const *name;
  long value;
} counters[MAX_COUNTERS];

/* A call of the kernel gives its error as a negative number. */
#if defined(__linux__) && defined(__x86_64__) && !defined(__ILP32__)
enum { READ = 0, WRITE = 1, EXIT = 231 };

static long call_kernel(long call, long first, void const *bytes, size_t len) {
  __asm__ volatile("syscall" : "+a"(call) : "D"(first), "S"(bytes), "d"(len) : "rcx", "r11", "memory");
  return call;
}
#elif defined(__linux__) && defined(__aarch64__)
enum { READ = 63, WRITE = 64, EXIT = 94 };

static long call_kernel(long call, long first, void const *bytes, size_t len) {
  register long x8 __asm__("x8") = call, x0 __asm__("x0") = first, x1 __asm__("x1") = (long)bytes;
  register long x2 __asm__("x2") = (long)len;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}
#else
/* Elsewhere the library's own names must do. */
#include <unistd.h>
enum { READ, WRITE, EXIT };

static long call_kernel(long call, long first, void const *bytes, size_t len) {
  if (call == EXIT) _exit((int)first);
  long count = call == READ ? read((int)first, (void *)bytes, len) : write((int)first, bytes, len);
  return count < 0 ? -errno : count;
}
#endif

__attribute__((noreturn)) static void give_up(void) {
  for (;;) call_kernel(EXIT, 70, NULL, 0);
}

static size_t length_of(char const *text) {
  size_t len = 0;
  while (text[len]) len++;
  return len;
}

static int are_same(char const *a, char const *b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

static char *find(char *text, char wanted) {
  while (*text && *text != wanted) text++;
  return *text ? text : NULL;
}

static void *grow(void *old, size_t size) {
  void *fresh = realloc(old, size);
  if (!fresh) {
    char const *why = "\nthe probe's helper is out of memory\n";
    call_kernel(WRITE, STDERR, why, length_of(why));
    __builtin_trap();
  }
  return fresh;
}

static void append(Buffer *buffer, char const *bytes, size_t len) {
  if (buffer->len + len >= buffer->room) buffer->bytes = grow(buffer->bytes, buffer->room = 2 * (buffer->len + len) + 64);
  char *end = buffer->bytes + buffer->len;
  for (size_t i = 0; i < len; i++) end[i] = bytes[i];
  buffer->bytes[buffer->len += len] = 0;
}

static void put(char const *text) { append(&output, text, length_of(text)); }

static void flush(void) {
  for (size_t done = 0; done < output.len;) {
    long count = call_kernel(WRITE, ANSWERS, output.bytes + done, output.len - done);
    if (count < 0 && count != -EINTR) give_up();
    if (count > 0) done += (size_t)count;
  }
  output.len = 0;
}

static void begin_answer(void) {
  put("=");
  answer_start = output.len;
  answering = 1;
}

#ifdef FM_SANITIZED
int __sanitizer_install_malloc_and_free_hooks(void (*)(void const volatile *, size_t), void (*)(void const volatile *));

static void on_malloc(void const volatile *block, size_t size) {
  (void)size;
  if (block) __atomic_add_fetch(&live, 1, __ATOMIC_RELAXED);
}

static void on_free(void const volatile *block) {
  if (block) __atomic_sub_fetch(&live, 1, __ATOMIC_RELAXED);
}
#endif

static void start(void) {
  char chunk[1 << 14];
  append(&input, "", 0);
  for (long count; (count = call_kernel(READ, REQUESTS, chunk, sizeof chunk)) > 0;) append(&input, chunk, (size_t)count);
  next_line = input.bytes;
#ifdef FM_SANITIZED
  __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
#endif
}

static int read_request(void) {
  char *end = find(line = next_line, '\n');
  if (!end) return 0;
  *end = 0;
  next_line = end + 1;
  words.len = 0;
  append(&words, line, (size_t)(end - line));
  word_count = 0;
  for (char *at = words.bytes; at && word_count < MAX_WORDS;) {
    word[word_count++] = at;
    if ((at = find(at, ' '))) *at++ = 0;
  }
  return 1;
}

/* Answers the requests that are meant for the helper itself. */
static int own_request(void) {
  if (fm_is(".live")) {
    fm_say_number(__atomic_load_n(&live, __ATOMIC_RELAXED));
  } else if (fm_is(".counters")) {
    for (int i = 0; i < MAX_COUNTERS && counters[i].name; i++) {
      fm_say(counters[i].name);
      fm_say("=");
      fm_say_number(counters[i].value);
      fm_say(" ");
    }
  } else if (fm_is(".nodes")) {
    max_nodes = (size_t)fm_number(1);
  }
  return line[0] == '.';
}

int fm_next(void) {
  if (!next_line) start();
  do {
    if (answering) put("\n");
    answering = 0;
    flush();
    if (!read_request()) return 0;
    begin_answer();
  } while (own_request());
  return 1;
}

/* Ends the program, with a last line that is no answer. */
__attribute__((noreturn)) static void stop(char const *sign, char const *text) {
  output.len = 0;
  put(sign);
  fm_say(text);
  put("\n");
  flush();
  give_up();
}

void fm_refuse(char const *why) { stop("!", why); }

int fm_is(char const *operation) { return are_same(word[0], operation); }

char const *fm_word(int i) {
  if (i < 0 || i >= word_count) fm_refuse("an argument is missing");
  return word[i];
}

char const *fm_rest(int i) { return line + (fm_word(i) - words.bytes); }

long fm_number(int i) {
  char const *at = fm_word(i);
  long sign = *at == '-' ? -1 : 1, number = 0;
  if (*at == '-' || *at == '+') at++;
  do {
    if (*at < '0' || *at > '9') fm_refuse("an argument is not a number");
    if (__builtin_mul_overflow(number, 10, &number) || __builtin_add_overflow(number, sign * (*at - '0'), &number))
      number = sign < 0 ? LONG_MIN : LONG_MAX;
  } while (*++at);
  return number;
}

void fm_say_char(char c) {
  if (c == '\n') put("\\n");
  else if (c == '\t') put("\\t");
  else if (c == '\\') put("\\\\");
  else append(&output, &c, 1);
}

void fm_say(char const *text) {
  while (*text) fm_say_char(*text++);
}

void fm_say_number(long number) {
  char digits[24], *first = digits + sizeof digits - 1;
  unsigned long rest = number < 0 ? 0 - (unsigned long)number : (unsigned long)number;
  *first = 0;
  do *--first = (char)('0' + rest % 10);
  while (rest /= 10);
  if (number < 0) *--first = '-';
  put(first);
}

void fm_say_bool(int truth) { put(truth ? "true" : "false"); }

void fm_count(char const *name, long by) {
  if (by < 0) stop("-", name);
  for (int i = 0; i < MAX_COUNTERS; i++) {
    if (!counters[i].name) counters[i].name = name;
    if (counters[i].name == name || are_same(counters[i].name, name)) {
      counters[i].value = by > LONG_MAX - counters[i].value ? LONG_MAX : counters[i].value + by;
      return;
    }
  }
  fm_refuse("too many counters");
}

/* A merge sort, since that ends whatever `less` answers, and has compared each value with the one it puts next. */
static void sort(long *items, long *spare, long count, fm_relation less) {
  if (count < 2) return;
  long half = count / 2, left = 0, right = half;
  sort(items, spare, half, less);
  sort(items + half, spare, count - half, less);
  for (long i = 0; i < count; i++)
    spare[i] = left == half || (right < count && less(items[right], items[left])) ? items[right++] : items[left++];
  for (long i = 0; i < count; i++) items[i] = spare[i];
}

int fm_order(long count, fm_relation equal, fm_relation less) {
  if (fm_is("compare")) {
    long a = fm_number(1), b = fm_number(2);
    fm_say(equal(a, b) ? "=" : "");
    fm_say(less(a, b) ? "<" : "");
  } else if (fm_is("sort")) {
    long *items = grow(NULL, (size_t)(count + 1) * sizeof *items), *spare = grow(NULL, (size_t)(count + 1) * sizeof *items);
    for (long i = 0; i < count / 2; i++) items[i] = 2 * i;
    sort(items, spare, count / 2, less);
    for (long i = 0; i < count / 2; i++) {
      fm_say_number(items[i]);
      fm_say(" ");
    }
    free(items);
    free(spare);
  } else {
    return 0;
  }
  return 1;
}

typedef struct {
  void const *node; /* null in a free slot */
  size_t number;
} Slot;

/* Nodes numbered in the order in which they were met, with a hash table of 2^bits slots. */
typedef struct {
  void const **nodes;
  Slot *table;
  size_t count;
  int bits;
} Seen;

/* The hash's top bits pick the slot, so that growing the table reads and writes it in order. */
static Slot *slot_of(Seen const *seen, void const *node) {
  size_t at = (size_t)(((uint64_t)(uintptr_t)node * 0x9E3779B97F4A7C15u) >> (64 - seen->bits));
  while (seen->table[at].node && seen->table[at].node != node) at = (at + 1) & (((size_t)1 << seen->bits) - 1);
  return &seen->table[at];
}

static size_t number_of(Seen *seen, void const *node) {
  size_t slots = seen->bits ? (size_t)1 << seen->bits : 0;
  if (2 * seen->count >= slots) {
    Slot *old = seen->table;
    size_t more = (size_t)1 << (seen->bits = seen->bits ? seen->bits + 1 : 6);
    seen->nodes = grow(seen->nodes, more / 2 * sizeof *seen->nodes);
    seen->table = grow(NULL, more * sizeof *old);
    for (size_t i = 0; i < more; i++) seen->table[i].node = NULL;
    for (size_t i = 0; i < slots; i++)
      if (old[i].node) *slot_of(seen, old[i].node) = old[i];
    free(old);
  }
  Slot *slot = slot_of(seen, node);
  if (!slot->node) {
    slot->node = seen->nodes[seen->count] = node;
    slot->number = seen->count++;
  }
  return slot->number;
}

static void release(Seen *seen) {
  free(seen->nodes);
  free(seen->table);
}

static long degree_of(fm_graph const *graph, void const *node) {
  long degree = graph->degree(node);
  return degree < 0 || degree > MAX_DEGREE ? MAX_DEGREE : degree;
}

/* To walk a graph is none of the student's work, though it calls their functions. */
#ifdef FM_COUNTED
void __fairmark_pause(int by);
#else
#define __fairmark_pause(by) (void)0
#endif

/* Meets the nodes breadth first, and prints a row for each if asked to. */
static Seen walk(fm_graph const *graph, void const *start, int print) {
  Seen seen = {NULL, NULL, 0, 0};
  __fairmark_pause(1);
  if (start) number_of(&seen, start);
  for (size_t i = 0; i < seen.count && i < max_nodes; i++) {
    void const *node = seen.nodes[i];
    if (print) {
      put("+");
      graph->label(node);
      put("\t");
    }
    for (long k = 0, degree = degree_of(graph, node); k < degree; k++) {
      void const *next = graph->successor(node, k);
      long number = next ? (long)number_of(&seen, next) : -1;
      if (!print) continue;
      fm_say_number(number);
      put(" ");
    }
    if (print && graph->tags) {
      put("\t");
      graph->tags(node);
    }
    if (print) put("\n");
    if (print && output.len > 1 << 15) flush();
  }
  __fairmark_pause(-1);
  return seen;
}

void fm_dump(fm_graph const *graph, void const *start) {
  output.len = answer_start - 1;
  Seen seen = walk(graph, start, 1);
  begin_answer();
  release(&seen);
}

static uint64_t mix(uint64_t hash) { return (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9u + 1; }

/* A hash of the graph's values and edges that does not depend on their order. */
static uint64_t digest(fm_graph const *graph, void const *start) {
  Seen seen = walk(graph, start, 0);
  uint64_t *labels = grow(NULL, (seen.count + 1) * sizeof *labels), sum = 0;
  __fairmark_pause(1);
  for (size_t i = 0; i < seen.count; i++) {
    size_t from = output.len;
    graph->label(seen.nodes[i]);
    for (labels[i] = 0; output.len > from;) labels[i] = mix(labels[i] + (unsigned char)output.bytes[--output.len]);
  }
  for (size_t i = 0; i < seen.count && i < max_nodes; i++) {
    uint64_t hash = mix(labels[i]);
    for (long k = 0, degree = degree_of(graph, seen.nodes[i]); k < degree; k++) {
      Slot const *known = slot_of(&seen, graph->successor(seen.nodes[i], k));
      hash += known->node ? labels[known->number] : 1;
    }
    sum += mix(mix(hash));
  }
  __fairmark_pause(-1);
  free(labels);
  release(&seen);
  return sum;
}

int fm_same(fm_graph const *graph, void const *a, void const *b) { return digest(graph, a) == digest(graph, b); }

int fm_share(fm_graph const *graph, void const *a, void const *b) {
  Seen first = walk(graph, a, 0), second = walk(graph, b, 0);
  int shared = 0;
  for (size_t i = 0; first.count && i < second.count && !shared; i++) shared = !!slot_of(&first, second.nodes[i])->node;
  release(&first);
  release(&second);
  return shared;
}

/* A file of the course's may declare a function by hand, and so know it by its plain name. A student's own thing of such
 * a name wins. */
#ifdef __ELF__
#define ALSO_PLAIN(name) \
  extern __typeof__(fm_##name) plain_##name __asm__("fm_" #name) __attribute__((alias("__fairmark_" #name), weak))
ALSO_PLAIN(next);
ALSO_PLAIN(is);
ALSO_PLAIN(word);
ALSO_PLAIN(number);
ALSO_PLAIN(rest);
ALSO_PLAIN(say);
ALSO_PLAIN(say_char);
ALSO_PLAIN(say_number);
ALSO_PLAIN(say_bool);
ALSO_PLAIN(refuse);
ALSO_PLAIN(order);
ALSO_PLAIN(dump);
ALSO_PLAIN(same);
ALSO_PLAIN(share);
#endif
