// Comparing boards.
#include "BoardState.h"
#include "board_values.h"

int main() {
  while (fm_next()) {
    if (!probe::order()) fm_refuse("unknown operation");
  }
}
