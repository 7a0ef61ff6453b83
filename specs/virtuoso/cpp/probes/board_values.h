// The boards of an `order` check. None is ever destroyed, and none that was copied is used again,
// so a faulty destructor or a shallow copy costs nothing here. Include it after BoardState.h.
#include "fairmark.h"

namespace probe {

// How the first of each two equal boards is made. The second is always built cell by cell.
enum class Origin { built, copied, assigned };

inline Origin origin = Origin::built;
inline BoardState const *values[40000];
inline long count;

inline int size_of(char const *text) {
  int size = 0;
  while (text[size] != '/') size++;
  return size;
}

// Marks the cells from `first` to before `end`, counted row by row. With `backwards` it takes
// another road, since equal boards need not have equal histories.
inline void mark(BoardState &board, char const *text, int first, int end, bool backwards) {
  int size = size_of(text);
  for (int i = first; i < end; i++) {
    int cell = backwards ? first + end - 1 - i : i, row = cell / size, col = cell % size;
    char player = text[row * (size + 1) + col];
    if (player != '-' && backwards) board.set(row, col, player == 'X' ? 'O' : 'X');
    if (player != '-') board.set(row, col, player);
  }
}

inline void give_turn(BoardState &board, char const *text) {
  int size = size_of(text);
  if (text[size * (size + 1)] == 'o') board.toggleTurn();
}

inline BoardState *built(char const *text, bool backwards) {
  int size = size_of(text);
  BoardState *board = new BoardState(static_cast<unsigned int>(size));
  mark(*board, text, 0, size * size, backwards);
  give_turn(*board, text);
  for (int i = 0; backwards && i < 2; i++) board->toggleTurn();
  return board;
}

// A board to assign over: empty, or with marks and O to move.
inline BoardState *old_board(int size, bool is_marked) {
  BoardState *board = new BoardState(static_cast<unsigned int>(size));
  if (is_marked) {
    for (int i = 0; i < size; i++) board->set(i, size - 1 - i, i ? 'O' : 'X');
    board->toggleTurn();
  }
  return board;
}

// A copied or assigned board. Its text picks the road, so it is made alike in every run.
inline BoardState *derived(char const *text) {
  unsigned int road = 0;
  for (char const *c = text; *c; c++) road = (road * 31 + static_cast<unsigned int>(*c)) % 1009;
  int size = size_of(text), cells = size * size;

  // Half of the boards get their last cells and their turn only after they were copied.
  bool is_changed = road % 2;
  int early = is_changed ? cells / 2 : cells;
  BoardState *source = new BoardState(static_cast<unsigned int>(size));
  mark(*source, text, 0, early, false);
  if (!is_changed) give_turn(*source, text);

  int old_sizes[] = {size, size + 1, size == 2 ? 4 : size - 1};
  BoardState *board = old_board(old_sizes[road / 2 % 3], road / 6 % 2);
  // A board may remember what it worked out for a comparison.
  if (road / 12 % 2) static_cast<void>((*board < *source) + (*board == *source));
  if (origin == Origin::copied) board = new BoardState(*source);
  else *board = *source;

  mark(*board, text, early, cells, false);
  if (is_changed) give_turn(*board, text);
  return board;
}

inline void add(char const *text) {
  bool is_second = count % 2;
  values[count++] = is_second || origin == Origin::built ? built(text, is_second) : derived(text);
}

inline int equal(long a, long b) { return *values[a] == *values[b]; }
inline int less(long a, long b) { return *values[a] < *values[b]; }

// Performs a request that makes or compares boards. False for any other.
inline bool order() {
  if (fm_is("value")) add(fm_rest(1));
  else if (fm_is("copied")) origin = Origin::copied;
  else if (fm_is("assigned")) origin = Origin::assigned;
  else return fm_order(count, equal, less);
  return true;
}

} // namespace probe
