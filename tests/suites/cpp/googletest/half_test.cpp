#include <gtest/gtest.h>

#include "calc.h"

TEST(Half, LacksItsFunction) { EXPECT_EQ(half(8), 4); }
