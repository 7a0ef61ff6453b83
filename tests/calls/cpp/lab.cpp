#include <algorithm>
#include <iostream>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

struct Point {
  double x, y;
};

class Stack {
  vector<int> items;
  void check() const;

 public:
  void push(int item) { items.push_back(item); }
  int pop();
};

void Stack::check() const {
  if (items.empty()) throw out_of_range("empty");
}

int Stack::pop() {
  check();
  int top = items.back();
  items.pop_back();
  return top;
}

double mean(const vector<int> &xs) {
  if (xs.empty()) throw invalid_argument("no numbers");
  return accumulate(xs.begin(), xs.end(), 0.0) / xs.size();
}

bool is_even(int n) {
  return n % 2 == 0;
}

long count_letter(string_view word, char letter) {
  return count(word.begin(), word.end(), letter);
}

string shout(string text, const string &mark = "!") {
  return text + mark;
}

void sort(int xs[], int n) {
  std::sort(xs, xs + n);
}

Point midpoint(Point a, const Point &b) {
  return {(a.x + b.x) / 2, (a.y + b.y) / 2};
}

double sum_x(const vector<Point> &points) {
  return accumulate(points.begin(), points.end(), 0.0, [](double sum, Point point) { return sum + point.x; });
}

void greet(const char *name) {
  cout << "Hello, " << name << "\n";
}

vector<int> range_to(int n) {
  vector<int> all(n);
  iota(all.begin(), all.end(), 0);
  return all;
}

optional<string> first_long(const vector<string> &words, size_t least) {
  for (const string &word : words) {
    if (word.size() >= least) return word;
  }
  return nullopt;
}

template <typename T>
T big(T n) {
  return 2 * n;
}

unordered_map<string, int> tally(const vector<string> &words) {
  unordered_map<string, int> counts;
  for (const string &word : words) counts[word]++;
  return counts;
}

namespace sets {
set<int> common(const set<int> &a, const set<int> &b) {
  set<int> both;
  set_intersection(a.begin(), a.end(), b.begin(), b.end(), inserter(both, both.end()));
  return both;
}
}  // namespace sets

vector<vector<int>> transpose(const vector<vector<int>> &rows) {
  return {{rows[0][0], rows[1][0]}, {rows[0][1], rows[1][1]}};
}

map<string, size_t> lengths(const map<string, vector<int>> &lists) {
  map<string, size_t> all;
  for (const auto &[key, items] : lists) all[key] = items.size();
  return all;
}

pair<int, int> ends_of(vector<int> &&xs) {
  return {xs.front(), xs.back()};
}
