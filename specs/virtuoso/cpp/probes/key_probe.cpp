// Boards as the keys of a std::map. The map copies each new key once, and never destroys one.
#include <map>

#include "BoardState.h"
#include "board_values.h"

int main() {
  auto &slots = *new std::map<BoardState, long>;
  while (fm_next()) {
    if (fm_is("insert")) {
      long slot = fm_number(1);
      fm_say_number(slots.try_emplace(*probe::values[slot], slot).first->second);
    } else if (fm_is("find")) {
      BoardState const &key = *probe::values[fm_number(1)];
      auto found = slots.find(key);
      if (found != slots.end() && slots.count(key) == 1) fm_say_number(found->second);
    } else if (!fm_is("as-keys") && !probe::order()) {
      fm_refuse("unknown operation");
    }
  }
}
