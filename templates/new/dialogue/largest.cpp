#include <algorithm>
#include <climits>
#include <iostream>

int main() {
  int count = 0;
  while (count < 1) {
    std::cout << "How many? ";
    if (!(std::cin >> count)) return 1;
  }

  long most = LONG_MIN;
  for (long number = 0; count > 0; count--) {
    std::cout << "Number: ";
    std::cin >> number;
    most = std::max(most, number);
  }
  std::cout << "The largest is " << most << ".\n";
}
