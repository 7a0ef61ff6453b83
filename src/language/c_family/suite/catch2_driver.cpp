// Lists or runs a suite of Catch2's, as a reporter. A name may have any character that a filter
// would give a meaning, so the wanted tests are picked by a tag that they are given here.

#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include <algorithm>
#include <map>

#include "records.hpp"

namespace {

// By a test's name and line.
std::map<std::pair<std::string, size_t>, std::string> ids;

class Reporter;

#if CATCH_VERSION_MAJOR == 2
using Base = Catch::StreamingReporterBase<Reporter>;

std::vector<Catch::TestCaseInfo *> all_tests(Catch::Session &session) {
  std::vector<Catch::TestCaseInfo *> tests;
  for (const Catch::TestCase &test : Catch::getAllTestCasesSorted(session.config())) {
    tests.push_back(const_cast<Catch::TestCase *>(&test));
  }
  return tests;
}

void pick(Catch::TestCaseInfo &test) { test.lcaseTags.push_back("fairmark"); }
#else
using Base = Catch::StreamingReporterBase;

std::vector<Catch::TestCaseInfo *> all_tests(Catch::Session &) {
  std::vector<Catch::TestCaseInfo *> tests;
  for (const Catch::TestCaseHandle &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
    tests.push_back(const_cast<Catch::TestCaseInfo *>(&test.getTestCaseInfo()));
  }
  return tests;
}

void pick(Catch::TestCaseInfo &test) { test.tags.emplace_back(Catch::StringRef("fairmark")); }
#endif

class Reporter : public Base {
 public:
  using Base::Base;

  static std::string getDescription() { return "reports to fairmark"; }

  void testCaseStarting(const Catch::TestCaseInfo &test) override {
    Base::testCaseStarting(test);
    id = ids[{test.name, test.lineInfo.line}];
    first_failure.clear();
    records.begin(id);
  }

#if CATCH_VERSION_MAJOR == 2
  void assertionStarting(const Catch::AssertionInfo &) override {}

  bool assertionEnded(const Catch::AssertionStats &stats) override {
    note(stats);
    return true;
  }
#else
  void assertionEnded(const Catch::AssertionStats &stats) override { note(stats); }
#endif

  void testCaseEnded(const Catch::TestCaseStats &stats) override {
    Base::testCaseEnded(stats);
    if (is_crashing) return;

    if (stats.totals.testCases.failed > 0) {
      records.failed({id}, first_failure);
    } else if (stats.totals.testCases.passed > 0) {
      records.passed(id);
    } else {
      records.skipped(id);
    }
  }

 private:
  std::string id, first_failure;
  // The signal is raised again once Catch2 has reported it, and fairmark then reads that.
  bool is_crashing = false;

  void note(const Catch::AssertionStats &stats) {
    const Catch::AssertionResult &result = stats.assertionResult;
    is_crashing |= result.getResultType() == Catch::ResultWas::FatalErrorCondition;
    if (result.isOk() || !first_failure.empty()) return;

    const char *kind = "assertion";
    std::string message(result.getMessage()), remark;
    for (const Catch::MessageInfo &info : stats.infoMessages) {
      if (info.message != message) remark += (remark.empty() ? "" : "; ") + info.message;
    }

    if (result.getResultType() == Catch::ResultWas::ThrewException) {
      kind = "error";
      message = "an exception: " + message;
    } else if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
      message = "no exception was thrown";
    } else if (result.getResultType() == Catch::ResultWas::ExpressionFailed) {
      message = result.getExpandedExpression();
    }

    first_failure = failure(kind, message, result.getSourceInfo().file, result.getSourceInfo().line);
    if (!remark.empty()) first_failure += ",\"remark\":" + ::quoted(remark);
  }
};

}  // namespace

CATCH_REGISTER_REPORTER("fairmark", Reporter)

int main(int argc, char **argv) {
  Catch::Session session;
  if (!records.is_asked) return session.run(argc, argv);

  const char *arguments[] = {"tests", "[fairmark]", "-r", "fairmark", "--order", "decl", "--rng-seed", "1"};
  if (session.applyCommandLine(8, arguments) != 0) return 1;

  std::map<std::string, int> seen;
  for (Catch::TestCaseInfo *test : all_tests(session)) {
    std::string id = test->name;
    std::replace(id.begin(), id.end(), '\n', ' ');
    if (int earlier = seen[id]++) id += "#" + std::to_string(earlier + 1);
    ids[{test->name, test->lineInfo.line}] = id;

    if (records.is_listing) {
      records.found(id, test->name, test->lineInfo.file, test->lineInfo.line);
    } else if (records.wanted.count(id) && test->isHidden() && !records.runs_disabled) {
      records.skipped(id);
    } else if (records.wanted.count(id)) {
      pick(*test);
    }
  }

  if (!records.is_listing) session.run();
  records.done();
}
