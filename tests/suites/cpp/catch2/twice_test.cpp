#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

#include "calc.h"

TEST_CASE("passes, with a comma") { REQUIRE(twice(1) == 2); }

TEST_CASE("is wrong [twice]") {
  INFO("two and two");
  REQUIRE(twice(2) == 4);
}

TEST_CASE("throws") { REQUIRE(twice(3) == 6); }

TEST_CASE("exits") { REQUIRE(twice(4) == 8); }

TEST_CASE("crashes") { REQUIRE(twice(5) == 10); }

TEST_CASE("hangs") { REQUIRE(twice(6) == 12); }

TEST_CASE("fails one section") {
  SECTION("right") { CHECK(twice(1) == 2); }
  SECTION("wrong") { CHECK(twice(2) == 4); }
}

TEST_CASE("*passes after*") { REQUIRE(twice(20) == 40); }
