// Step 2: prints the boards that one move leads to.
// Usage: ./tester2 3 "{0,0,1,0,0,0,0,0,0}" [TURN]
#include "gTree.h"
#include "tester.h"
#include "tttboard.h"

int main(int argc, char **argv) {
  vector<int> cells = tester::cells(argc, argv);
  int side = atoi(argv[1]), turn = tester::turn(argc, argv, cells);
  tttboard board(side, cells);

  vector<tttboard> children = board.possibleNextBoards(turn);
  cout << "children of the given board:\n";
  for (tttboard &child : children) {
    cout << child;
    cout << '\n';
  }
}
