// Step 1: tries ==, then puts a board in a tree, gives it one child, and prints the tree.
// Usage: ./tester1 2 "{0,0,1,-1}"
#include "gTree.h"
#include "tester.h"
#include "tttboard.h"

namespace tester {

// These cells with each one set to each mark, and with each pair exchanged. Some are unchanged.
vector<vector<int>> variants(vector<int> const &cells) {
  vector<vector<int>> all;
  for (size_t i = 0; i < cells.size(); i++) {
    for (int mark = -1; mark <= 1; mark++) {
      all.push_back(cells);
      all.back()[i] = mark;
    }
    for (size_t j = 0; j < i; j++) {
      all.push_back(cells);
      std::swap(all.back()[i], all.back()[j]);
    }
  }
  return all;
}

void printCells(vector<int> const &cells) {
  for (size_t i = 0; i < cells.size(); i++) cout << (i == 0 ? '{' : ',') << cells[i];
  cout << '}';
}

// Whether == is right about the boards with these cells. If it is not, a line says so.
bool comparesRightly(int side, vector<int> const &left, vector<int> const &right) {
  vector<int> leftCells = left, rightCells = right;
  tttboard leftBoard(side, leftCells), rightBoard(side, rightCells);
  bool answer = leftBoard == rightBoard;
  if (answer == (left == right)) return true;

  cout << "== is " << (answer ? "true" : "false") << " for ";
  tester::printCells(left);
  cout << " and ";
  tester::printCells(right);
  cout << '\n';
  return false;
}

} // namespace tester

int main(int argc, char **argv) {
  vector<int> cells = tester::cells(argc, argv), same = cells, changed = cells;
  int side = atoi(argv[1]);
  for (vector<int> const &other : tester::variants(cells)) {
    if (!tester::comparesRightly(side, cells, other)) break;
    if (!tester::comparesRightly(side, other, cells)) break;
  }

  changed[0] = changed[0] == 0 ? 1 : -changed[0];
  tttboard board(side, cells), twin(side, same), child(side, changed);
  gTree<tttboard> tree;
  tree.addNode(board, nullptr);
  tree.addNode(child, tree.getRoot());
  if (findItem(tree.getRoot(), twin) != tree.getRoot()) cout << "== is false for two equal boards\n";
  if (findItem(tree.getRoot(), child) == tree.getRoot()) cout << "== is true for two different boards\n";

  cout << "preorder:\n";
  preorderPrint(tree.getRoot());
  cout << "\npostorder:\n";
  postorderPrint(tree.getRoot());
  cout << "\nsize:" << size(tree.getRoot()) << '\n';
}
