#include <gtest/gtest.h>

#include "calc.h"

TEST(Twice, Passes) { EXPECT_EQ(twice(1), 2); }

TEST(Twice, IsWrong) { EXPECT_EQ(twice(2), 4) << "two and two"; }

TEST(Twice, Throws) { EXPECT_EQ(twice(3), 6); }

TEST(Twice, Exits) { EXPECT_EQ(twice(4), 8); }

TEST(Twice, Crashes) { EXPECT_EQ(twice(5), 10); }

TEST(Twice, Hangs) { EXPECT_EQ(twice(6), 12); }

TEST(Twice, Leaks) { EXPECT_EQ(twice(8), 16); }

class Each : public testing::TestWithParam<int> {};

TEST_P(Each, Doubles) { EXPECT_EQ(2 * GetParam(), twice(GetParam())); }

INSTANTIATE_TEST_SUITE_P(Some, Each, testing::Values(7, 20));
