#include <gtest/gtest.h>

extern "C" {
#include "stats.h"
}

TEST(Largest, example) {
  const long numbers[] = {3, 9, 4};
  EXPECT_EQ(largest(numbers, 3), 9);
}

TEST(Largest, negative) {
  const long numbers[] = {-7, -2, -5};
  EXPECT_EQ(largest(numbers, 3), -2);
}
