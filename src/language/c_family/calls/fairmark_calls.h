/* What the adapters of a C or C++ hand-in use. It includes nothing, so that a student keeps every name. */
#ifndef FAIRMARK_CALLS_H
#define FAIRMARK_CALLS_H
#ifndef FAIRMARK_LINT
#pragma GCC system_header
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fairmark_slot fairmark_slot;

/* A value as fairmark sends it. The items of a record are its name, and then each field's name and value. */
typedef struct fairmark_value {
  char sort;
  char *text;
  unsigned long count;
  struct fairmark_value *items;
  /* Of the sort '@'. */
  fairmark_slot *slot;
} fairmark_value;

/* What a step gave. It has no object until a call takes it. */
struct fairmark_slot {
  const fairmark_value *value;
  void *object;
  /* In C, the object's shape. */
  const void *type;
  /* Of a pointer it writes `count` items, unless that is below 0. */
  void (*write)(const fairmark_slot *slot, long count);
  /* In C++, it throws the object's address or else what the object points to, to be caught as any base class. */
  void (*offer)(void *object, int is_pointee);
};

/* `call` gives 0 if the arguments do not fit. */
typedef struct {
  const char *entry;
  unsigned long count;
  int (*call)(fairmark_slot **arguments, fairmark_slot *result);
} fairmark_adapter;

/* Memory that a pointer leads to. */
typedef struct fairmark_block {
  const void *address;
  /* The number of its items, or one of the two below. */
  long count;
  const void *item;
  struct fairmark_block *next;
} fairmark_block;

enum { FAIRMARK_ONE = -1, FAIRMARK_UNKNOWN = -2, FAIRMARK_ROOM = 1024 };

void fairmark_add(const fairmark_adapter *table);
void fairmark_quit(int code) __attribute__((noreturn));
void fairmark_at_end(void (*destroy)(void *), void *object);
void fairmark_note_block(const void *address, long count, const void *item);
const fairmark_block *fairmark_block_at(const void *address);

const fairmark_value *fairmark_value_of(const fairmark_slot *slot);
int fairmark_is_sequence(const fairmark_value *value);
/* Of a struct with `count` fields: the one that has this name, or that stands at this place. */
const fairmark_value *fairmark_field_in(const fairmark_value *value, const char *name, unsigned long place,
                                        unsigned long count);
/* A number's sort is 'b' for a truth, 'c' for a character, 'd' for a float, 'i' if it is signed, and else 'u'. */
int fairmark_read_number(const fairmark_value *value, char sort, unsigned long size, void *number);

/* Whether the calls are over, so that a getter may be asked. */
int fairmark_is_showing(void);
void fairmark_put(const char *word);
void fairmark_put_number(char sort, unsigned long size, const void *number);
void fairmark_put_text(char sort, const char *text, unsigned long length);
void fairmark_put_string(char sort, const char *text);
void fairmark_put_count(char sort, unsigned long count);
/* Whether what a pointer leads to may be written. If so, `fairmark_leave` must follow. */
int fairmark_enter(const void *address);
void fairmark_leave(void);

#ifdef __cplusplus
}
#else

/* How a C type is laid out. Its sort is a number's, '*' for a pointer, 'l' for an array or 'r' for a struct. */
typedef struct fairmark_shape {
  char sort;
  unsigned long size;
  const char *tag;
  /* Of an array's items or a struct's fields. An array with 0 has as many as its value. */
  unsigned long count;
  const struct fairmark_shape *item;
  const struct fairmark_field *fields;
  const char *name;
} fairmark_shape;

typedef struct fairmark_field {
  const char *name;
  unsigned long offset;
  const fairmark_shape *shape;
} fairmark_field;

#define FAIRMARK_SORT_OF(T) \
  (__builtin_types_compatible_p(T, char) ? 'c' : (T)2 == 1 ? 'b' : (T)1 / 2 != 0 ? 'd' : (T)-1 < 1 ? 'i' : 'u')

/* The address of an argument of this shape, or null. */
void *fairmark_take(fairmark_slot *slot, const fairmark_shape *shape, int is_constant);
void fairmark_keep(fairmark_slot *slot, const fairmark_shape *shape, const void *result);

#endif
#endif
