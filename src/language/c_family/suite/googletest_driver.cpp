// Lists or runs a suite of GoogleTest's, as a listener. So a suite's own `main` can stay.

#include <gtest/gtest.h>

#include "records.hpp"

namespace {

std::string id_of(const testing::TestInfo &test) { return std::string(test.test_suite_name()) + "." + test.name(); }

// GoogleTest's sentence has the exception's own words in quotes.
std::string exception_in(const std::string &sentence) {
  size_t open = sentence.find('"'), close = sentence.rfind('"');
  return open < close ? "an exception: " + sentence.substr(open + 1, close - open - 1) : sentence;
}

// The first part of a result that failed, or that skipped it.
std::string failure_in(const testing::TestResult &result) {
  for (int i = 0; i < result.total_part_count(); i++) {
    const testing::TestPartResult &part = result.GetTestPartResult(i);
    // GoogleTest knows no line for an exception that it caught.
    if (part.failed() && !part.file_name()) return failure("error", exception_in(part.message()), nullptr, 0);
    if (part.failed()) return failure("assertion", part.message(), part.file_name(), part.line_number());
  }
  return "\"kind\":\"skip\"";
}

class Listener : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest &all) override {
    for (int i = 0; i < all.total_test_suite_count(); i++) {
      const testing::TestSuite &suite = *all.GetTestSuite(i);
      for (int j = 0; j < suite.total_test_count(); j++) {
        const testing::TestInfo &test = *suite.GetTestInfo(j);
        if (records.is_listing) {
          records.found(id_of(test), id_of(test), test.file(), test.line());
        } else if (records.wanted.count(id_of(test)) && !test.should_run()) {
          records.skipped(id_of(test));
        }
      }
    }
    if (records.is_listing) {
      records.done();
      _exit(0);
    }
  }

  void OnTestSuiteStart(const testing::TestSuite &suite) override {
    std::vector<std::string> ids;
    for (int i = 0; i < suite.total_test_count(); i++) ids.push_back(id_of(*suite.GetTestInfo(i)));
    records.prepare(ids);
  }

  void OnTestStart(const testing::TestInfo &test) override { records.begin(id_of(test)); }

  void OnTestEnd(const testing::TestInfo &test) override {
    const testing::TestResult &set_up = testing::UnitTest::GetInstance()->current_test_suite()->ad_hoc_test_result();
    if (test.result()->Passed() && !set_up.Failed()) {
      records.passed(id_of(test));
    } else {
      records.failed({id_of(test)}, failure_in(set_up.Failed() ? set_up : *test.result()));
    }
  }

  void OnTestProgramEnd(const testing::UnitTest &) override { records.done(); }
};

struct Installer {
  Installer() {
    if (!records.is_asked) return;
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener);
  }
} installer;

}  // namespace

// GoogleMock's start-up only reads its own flags, of which there are none.
__attribute__((weak)) int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
