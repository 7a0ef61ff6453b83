// Copying, assigning and destroying boards.
#include "BoardState.h"
#include "board_text.h"

// What a board may keep beside its cells, and so may forget to copy.
static int state(BoardState const &board) { return board.hasWon('X') + 2 * board.hasWon('O') + 4 * board.isFullBoard(); }

int main() {
  fairmark::Slots<BoardState> boards;
  while (fm_next()) {
    if (fm_is("copy")) boards.put(1, new BoardState(boards[2]));
    else if (fm_is("assign")) fm_say(&(boards[1] = boards[2]) == &boards[1] ? "itself" : "another object");
    else if (fm_is("equal")) fm_say_bool(boards[1] == boards[2]);
    else if (fm_is("tied")) fm_say_bool(!(boards[1] < boards[2]) && !(boards[2] < boards[1]));
    else if (fm_is("agree")) fm_say_bool(state(boards[1]) == state(boards[2]));
    else if (fm_is("drop")) boards.drop(1);
    else if (fm_is("reset")) boards.clear();
    else if (!probe::basics(boards)) fm_refuse("unknown operation");
  }
}
