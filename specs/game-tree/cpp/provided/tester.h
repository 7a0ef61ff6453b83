// Provided by the course: how the two testers read their arguments.
#ifndef TESTER_H
#define TESTER_H

#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace tester {

[[noreturn]] inline void usage(char **argv) {
  std::cerr << "usage: " << argv[0] << " 2 \"{0,0,1,-1}\"\n";
  std::cerr << "After the board, tester2 also takes a turn: 1 or -1.\n";
  std::exit(2);
}

// The cells of the board in argv[2], whose side is argv[1].
inline std::vector<int> cells(int argc, char **argv) {
  if (argc != 3 && argc != 4) usage(argv);
  std::vector<int> cells;
  for (char *at = argv[2]; *at == '{' || *at == ',';)
    cells.push_back(static_cast<int>(std::strtol(at + 1, &at, 10)));

  int side = std::atoi(argv[1]);
  if (side < 1 || static_cast<int>(cells.size()) != side * side) usage(argv);
  return cells;
}

// The turn in argv[3]. Without one, the player to move on these cells.
inline int turn(int argc, char **argv, std::vector<int> const &cells) {
  if (argc == 4) {
    std::string given = argv[3];
    if (given != "1" && given != "-1") usage(argv);
    return given == "1" ? 1 : -1;
  }

  int sum = 0;
  for (int cell : cells) sum += cell;
  return sum == 0 ? 1 : -1;
}

} // namespace tester

#endif
