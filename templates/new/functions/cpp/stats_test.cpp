#include "stats.h"

#include <gtest/gtest.h>

TEST(Largest, example) {
  EXPECT_EQ(largest({3, 9, 4}), 9);
}

TEST(Largest, negative) {
  EXPECT_EQ(largest({-7, -2, -5}), -2);
}
