/* The probe helper for C and C++. It includes nothing, so that a probe compiles fast.
 *
 * A probe loops over fm_next(), performs the operation that each request names, and answers with what it saw.
 * It holds no expected value and gives no verdict. */
#ifndef FAIRMARK_H
#define FAIRMARK_H

/* A function is linked by a name that the language reserves, so that a student may have one of its plain name. Only
 * fm_count keeps that, since a student's own would silence the counters. */
#ifdef __ELF__
#define FM_LINKED_AS(name) __asm__("__fairmark_" #name)
#else
#define FM_LINKED_AS(name)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Sends the answer to the last request and reads the next. Returns 0 when there are no more. */
int fm_next(void) FM_LINKED_AS(next);
/* Whether the request's first word is this one. */
int fm_is(char const *operation) FM_LINKED_AS(is);
/* Argument i, counted from 1: as a word, as a number, or with all that follows it. */
char const *fm_word(int i) FM_LINKED_AS(word);
long fm_number(int i) FM_LINKED_AS(number);
char const *fm_rest(int i) FM_LINKED_AS(rest);
/* Each adds to the answer, which starts empty. */
void fm_say(char const *text) FM_LINKED_AS(say);
void fm_say_char(char c) FM_LINKED_AS(say_char);
void fm_say_number(long number) FM_LINKED_AS(say_number);
void fm_say_bool(int truth) FM_LINKED_AS(say_bool);
/* Refuses the request, as one that this probe does not know or that makes no sense. Does not return. */
void fm_refuse(char const *why) FM_LINKED_AS(refuse);
/* Adds to a counter. Add 0 at the start, so that the counter exists even if nothing is counted.
 * A number below 0 fails the check. */
void fm_count(char const *name, long by);

/* For `order` checks: handles the requests `compare` and `sort`, and returns 0 for any other. */
typedef int (*fm_relation)(long a, long b);
int fm_order(long count, fm_relation equal, fm_relation less) FM_LINKED_AS(order);

/* How to walk a graph. A node is any pointer; null is allowed anywhere. */
typedef struct {
  void (*label)(void const *node);                    /* says the node's value */
  long (*degree)(void const *node);                   /* the number of successors */
  void const *(*successor)(void const *node, long i);
  void (*tags)(void const *node);                     /* says the node's tags, with spaces between; may be null */
} fm_graph;
/* For `graph` checks: reports all that can be reached from start. It ends on a cyclic or endless graph too. */
void fm_dump(fm_graph const *graph, void const *start) FM_LINKED_AS(dump);
/* Whether two graphs hold the same values with the same edges, in any order. */
int fm_same(fm_graph const *graph, void const *a, void const *b) FM_LINKED_AS(same);
/* Whether some node can be reached from both starts. */
int fm_share(fm_graph const *graph, void const *a, void const *b) FM_LINKED_AS(share);

#ifdef __cplusplus
}

namespace fairmark {

// Objects that requests name by one letter, from a to z. It owns them.
template <class T> class Slots {
  T *slots[26] = {};

  T *&slot(int i) {
    char const *name = fm_word(i);
    if (name[0] < 'a' || name[0] > 'z' || name[1]) fm_refuse("a slot is one letter, from a to z");
    return slots[name[0] - 'a'];
  }

public:
  // The object that argument i names.
  T &operator[](int i) {
    if (!slot(i)) fm_refuse("that slot is empty");
    return *slot(i);
  }

  void put(int i, T *object) {
    if (slot(i)) fm_refuse("that slot is taken");
    slot(i) = object;
  }

  void drop(int i) {
    delete &(*this)[i];
    slot(i) = nullptr;
  }

  // Destroys every object.
  void clear() {
    for (T *&object : slots) {
      delete object;
      object = nullptr;
    }
  }

  // Lets go of every object without running its destructor.
  void forget() {
    for (T *&object : slots) object = nullptr;
  }
};

} // namespace fairmark
#endif

#endif
