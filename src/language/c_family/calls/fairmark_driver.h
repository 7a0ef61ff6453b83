/* Makes the calls that fairmark asks for, and says what came of them. It holds no expected value.

   It is compiled with the course's flags, as any C from C89 on or as C++. A student may define functions such as
   `strlen` or `read`, and so it calls as few of the library's as it can. */
#ifndef FAIRMARK_LINT
#pragma GCC system_header
#endif
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "fairmark_calls.h"

enum { MAX_TABLES = 1024, MAX_DEPTH = 60, MAX_BYTES = 16 << 20, MAX_SHOWN = 1000000 };

typedef struct cleanup {
  void (*destroy)(void *);
  void *object;
  struct cleanup *next;
} cleanup;

static const fairmark_adapter *tables[MAX_TABLES];
static int table_count;
/* Of several functions with one name, that is tried first which needs no change of a value's sort. */
static int is_strict;
static int is_showing;
static fairmark_slot *slots;
static cleanup *cleanups;
/* Those of this case come before `old_blocks`. None is freed or forgotten, so that none counts as a student's leak. */
static fairmark_block *blocks, *old_blocks;
static const void *entered[MAX_DEPTH];
static int depth;
static char *line;
static unsigned long line_length, line_room;

/* Calls an adapter. Gives -1 once it has written what the call raised. */
static int attempt(const fairmark_adapter *adapter, fairmark_slot **arguments, unsigned long step);
static void flush_streams(void);

static void *own_memory(unsigned long size) {
  static void **last;
  void **memory = (void **)calloc(1, size + 16);
  if (!memory) abort();
  *memory = last;
  last = memory;
  return (char *)memory + 16;
}

static int same_text(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

static void copy_bytes(void *to, const void *from, unsigned long count) {
  while (count--) ((volatile char *)to)[count] = ((const char *)from)[count];
}

void fairmark_add(const fairmark_adapter *table) {
  if (table_count < MAX_TABLES) tables[table_count++] = table;
}

void fairmark_quit(int code) {
  __builtin__Exit(code);
}

void fairmark_at_end(void (*destroy)(void *), void *object) {
  cleanup *added = (cleanup *)own_memory(sizeof(cleanup));
  added->destroy = destroy, added->object = object, added->next = cleanups;
  cleanups = added;
}

void fairmark_note_block(const void *address, long count, const void *item) {
  fairmark_block *added = (fairmark_block *)own_memory(sizeof(fairmark_block));
  added->address = address, added->count = count, added->item = item, added->next = blocks;
  blocks = added;
}

const fairmark_block *fairmark_block_at(const void *address) {
  const fairmark_block *block;
  for (block = blocks; block != old_blocks; block = block->next) {
    if (block->address == address && block->count != FAIRMARK_UNKNOWN) return block;
  }
  return NULL;
}

/* Writing values. */

int fairmark_is_showing(void) {
  return is_showing;
}

static void put_char(char c) {
  if (line_length + 1 >= line_room) {
    line_room = 2 * line_room + 4096;
    line = (char *)realloc(line, line_room);
    if (!line) abort();
  }
  line[line_length++] = c;
  line[line_length] = 0;
}

void fairmark_put(const char *word) {
  while (*word) put_char(*word++);
  put_char(' ');
}

void fairmark_put_count(char sort, unsigned long count) {
  char word[32];
  sprintf(word, "%c%lu", sort, count);
  fairmark_put(word);
}

void fairmark_put_text(char sort, const char *text, unsigned long length) {
  put_char(sort);
  for (; length > 0; length--, text++) {
    put_char("0123456789abcdef"[*text >> 4 & 15]);
    put_char("0123456789abcdef"[*text & 15]);
  }
  put_char(' ');
}

void fairmark_put_string(char sort, const char *text) {
  unsigned long length = 0;
  while (((const volatile char *)text)[length]) length++;
  fairmark_put_text(sort, text, length);
}

void fairmark_put_number(char sort, unsigned long size, const void *number) {
  char word[64];
  unsigned long long bits = 0, sign = size > 8 ? 0 : 1ULL << (8 * size - 1);
  copy_bytes(&bits, number, size < 8 ? size : 8);

  if (sort == 'c') {
    fairmark_put_text('s', (const char *)number, 1);
    return;
  }
  if (sort == 'b') sprintf(word, "%c", bits ? 't' : 'f');
  else if (sort == 'd' && size == sizeof(float)) sprintf(word, "g%.9g", *(const float *)number);
  else if (sort == 'd' && size == sizeof(double)) sprintf(word, "d%.17g", *(const double *)number);
  else if (sort == 'd') sprintf(word, "d%.17g", (double)*(const long double *)number);
  else if (sort == 'i') sprintf(word, "i%lld", (long long)((bits ^ sign) - sign));
  else sprintf(word, "i%llu", bits);
  fairmark_put(word);
}

int fairmark_enter(const void *address) {
  int at = 0;
  while (at < depth && entered[at] != address) at++;
  if (at < depth || depth == MAX_DEPTH || line_length > MAX_BYTES) {
    fairmark_put_string('o', "...");
    return 0;
  }
  entered[depth++] = address;
  return 1;
}

void fairmark_leave(void) {
  depth--;
}

static int is_one_of(char sort, const char *sorts) {
  while (*sorts && *sorts != sort) sorts++;
  return *sorts != 0;
}

static void put_slot(const fairmark_slot *slot, long count);

static void put_value(const fairmark_value *value) {
  unsigned long i;
  if (value->sort == '@') {
    put_slot(value->slot, -1);
  } else if (value->sort == 's' || value->sort == 'o') {
    fairmark_put_text(value->sort, value->text, value->count);
  } else {
    put_char(value->sort);
    fairmark_put(value->text);
    for (i = 0; value->items && i < value->count; i++) put_value(&value->items[i]);
  }
}

static void put_slot(const fairmark_slot *slot, long count) {
  if (slot->object) slot->write(slot, count);
  else if (slot->value) put_value(slot->value);
  else fairmark_put("n");
}

/* Reading values. */

static int digit(char hex) {
  return hex <= '9' ? hex - '0' : hex - 'a' + 10;
}

/* It cuts the text into words where it lies. */
static void parse(char **text, fairmark_value *value) {
  unsigned long i;
  value->sort = *(*text)++;
  value->text = *text;
  while (**text && **text != ' ' && **text != '\n') ++*text;
  if (**text) *(*text)++ = 0;

  if (value->sort == 's' || value->sort == 'o') {
    for (i = 0; value->text[2 * i]; i++) {
      value->text[i] = (char)(digit(value->text[2 * i]) << 4 | digit(value->text[2 * i + 1]));
    }
    value->text[value->count = i] = 0;
  } else if (is_one_of(value->sort, "luzmr@i")) {
    value->count = strtoul(value->text, NULL, 10);
  }

  if (is_one_of(value->sort, "luzmr")) {
    value->items = (fairmark_value *)own_memory(value->count * sizeof(fairmark_value));
    for (i = 0; i < value->count; i++) parse(text, &value->items[i]);
  }
}

const fairmark_value *fairmark_value_of(const fairmark_slot *slot) {
  unsigned long start = line_length;
  fairmark_value *value;
  char *text;
  if (!slot->object && slot->value) return slot->value;

  put_slot(slot, -1);
  text = (char *)own_memory(line_length - start + 1);
  copy_bytes(text, line + start, line_length - start);
  line_length = start;
  value = (fairmark_value *)own_memory(sizeof(fairmark_value));
  parse(&text, value);
  return value;
}

int fairmark_is_sequence(const fairmark_value *value) {
  return is_one_of(value->sort, "luz") || (value->sort == 'm' && value->count == 0);
}

const fairmark_value *fairmark_field_in(const fairmark_value *value, const char *name, unsigned long place,
                                        unsigned long count) {
  const fairmark_value *pairs = value->items + (value->sort == 'r');
  unsigned long i;
  if (value->sort == 'u') return value->count == count ? &value->items[place] : NULL;
  if (!is_one_of(value->sort, "rm") || value->count / 2 != count) return NULL;

  for (i = 0; i < count; i++) {
    if (same_text(pairs[2 * i].text, name)) return &pairs[2 * i + 1];
  }
  return same_text(pairs[2 * place].text, "") ? &pairs[2 * place + 1] : NULL;
}

static int read_whole(const char *text, char sort, unsigned long size, void *number) {
  int is_negative = *text == '-';
  unsigned long long most = size >= 8 ? ~0ULL : (1ULL << 8 * size) - 1, bits;
  errno = 0;
  bits = strtoull(text + is_negative, NULL, 10);
  if (sort != 'u') most = most / 2 + is_negative;
  if (errno || bits > most || size > 8 || (is_negative && sort == 'u')) return 0;

  if (is_negative) bits = -bits;
  copy_bytes(number, &bits, size);
  return 1;
}

int fairmark_read_number(const fairmark_value *value, char sort, unsigned long size, void *number) {
  if (is_one_of(value->sort, "tf") && (sort == 'b' || (!is_strict && is_one_of(sort, "iu")))) {
    return read_whole(value->sort == 't' ? "1" : "0", 'u', size, number);
  }
  if (is_one_of(sort, "ciu") && value->sort == 's' && value->count == 1 && !is_strict) {
    long long code = (unsigned char)value->text[0];
    copy_bytes(number, &code, size < 8 ? size : 8);
    return 1;
  }
  if (sort != 'd') return value->sort == 'i' && is_one_of(sort, "iu") && read_whole(value->text, sort, size, number);
  if (!is_one_of(value->sort, is_strict ? "dg" : "dgi")) return 0;

  if (size == sizeof(float)) *(float *)number = (float)strtod(value->text, NULL);
  else if (size == sizeof(double)) *(double *)number = strtod(value->text, NULL);
  else *(long double *)number = strtod(value->text, NULL);
  return 1;
}

/* Performing cases. */

static void link_slots(fairmark_value *value) {
  unsigned long i;
  if (value->sort == '@') value->slot = &slots[value->count];
  for (i = 0; value->items && i < value->count; i++) link_slots(&value->items[i]);
}

/* Gives 0 once it has written why the case ends here. */
static int call(const char *entry, const fairmark_value *numbers, unsigned long step) {
  fairmark_slot **arguments = (fairmark_slot **)own_memory(numbers->count * sizeof(fairmark_slot *));
  const fairmark_adapter *adapter;
  unsigned long i;
  int table, outcome;
  for (i = 0; i < numbers->count; i++) arguments[i] = &slots[numbers->items[i].count];

  for (is_strict = 1; is_strict >= 0; is_strict--) {
    for (table = 0; table < table_count; table++) {
      for (adapter = tables[table]; adapter->entry; adapter++) {
        if (adapter->count != numbers->count || !same_text(adapter->entry, entry)) continue;
        if ((outcome = attempt(adapter, arguments, step)) != 0) return outcome > 0;
      }
    }
  }
  fairmark_put_count('l', 2);
  fairmark_put_string('s', "unfit");
  fairmark_put_count('i', step);
  return 0;
}

static long count_in(const fairmark_value *number) {
  long count;
  if (number->sort == 'n') return -1;
  count = strtol(fairmark_value_of(&slots[number->count])->text, NULL, 10);
  return count < 0 ? 0 : count > MAX_SHOWN ? (long)MAX_SHOWN : count;
}

/* All that is to be shown comes after the last call. */
static void perform(fairmark_value *steps) {
  unsigned long step;
  slots = (fairmark_slot *)own_memory(steps->count * sizeof(fairmark_slot));
  link_slots(steps);
  for (step = 0; step < steps->count && !same_text(steps->items[step].items[0].text, "show"); step++) {
    const fairmark_value *parts = steps->items[step].items;
    if (same_text(parts[0].text, "set")) slots[step].value = &parts[1];
    else if (!call(parts[1].text, &parts[2], step)) return;
  }

  fairmark_put_count('l', 1 + steps->count - step);
  fairmark_put_string('s', "shown");
  is_showing = 1;
  for (; step < steps->count; step++) {
    const fairmark_value *parts = steps->items[step].items;
    put_slot(&slots[parts[1].count], count_in(&parts[2]));
  }
  is_showing = 0;
}

static void send_line(FILE *answers, int is_marked) {
  if (is_marked) {
    flush_streams();
    fputs("\036\037\036\n", stdout);
    fflush(stdout);
    fputs("\036\037\036\n", stderr);
    fflush(stderr);
  }
  put_char('\n');
  fwrite(line, 1, line_length, answers);
  fflush(answers);
  line_length = 0;
}

static char *read_requests(void) {
  FILE *requests = fopen("/dev/fd/3", "r");
  unsigned long size;
  char *text;
  if (!requests || fseek(requests, 0, SEEK_END) != 0) abort();
  size = (unsigned long)ftell(requests);
  text = (char *)own_memory(size + 1);
  if (fseek(requests, 0, SEEK_SET) != 0 || fread(text, 1, size, requests) != size) abort();
  fclose(requests);
  return text;
}

int main(void) {
  FILE *answers = fopen("/dev/fd/4", "a");
  char *text = read_requests();
  if (!answers) abort();
  /* What a case prints before it crashes is worth showing. */
  setvbuf(stdout, NULL, _IOLBF, 4096);

  fairmark_put_count('l', 1);
  fairmark_put_string('s', "started");
  send_line(answers, 0);
  fairmark_put_count('l', 1);
  fairmark_put_string('s', "ready");
  send_line(answers, 1);

  while (*text++ != '\n') continue;
  while (*text) {
    fairmark_value *steps = (fairmark_value *)own_memory(sizeof(fairmark_value));
    parse(&text, steps);
    perform(steps);
    for (; cleanups; cleanups = cleanups->next) {
      void *object = cleanups->object;
      cleanups->object = NULL;
      cleanups->destroy(object);
    }
    old_blocks = blocks;
    send_line(answers, 1);
  }
  return 0;
}
