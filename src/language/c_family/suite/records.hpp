// Reads fairmark's request, and tells it how each test goes.
#ifndef FAIRMARK_RECORDS_HPP
#define FAIRMARK_RECORDS_HPP

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

// A framework's own handler would keep the sanitizer from saying where a crash is.
extern "C" const char *__asan_default_options() { return "handle_segv=2:handle_sigfpe=2:handle_sigbus=2"; }

namespace {

std::string quoted(const std::string &text) {
  std::string json = "\"";
  for (unsigned char c : text.substr(0, 100000)) {
    char escape[8];
    std::snprintf(escape, sizeof escape, "\\u%04x", c);
    json += c < ' ' || c == '"' || c == '\\' ? std::string(escape) : std::string(1, static_cast<char>(c));
  }
  return json + '"';
}

std::string place(const char *file, long line) {
  return "{\"file\":" + ::quoted(file ? file : "") + ",\"line\":" + std::to_string(line > 0 ? line : 1) + "}";
}

// The fields of a failure.
std::string failure(const char *kind, const std::string &message, const char *file, long line) {
  return "\"kind\":" + ::quoted(kind) + ",\"message\":" + ::quoted(message) + ",\"frames\":[" + place(file, line) + "]";
}

class Records {
 public:
  // It is not asked in a copy of the program that a death test starts, nor when a student runs it.
  bool is_asked, is_listing = false, runs_disabled = false;
  std::set<std::string> wanted;

  Records() : process(getpid()) {
    struct stat request;
    is_asked = fstat(3, &request) == 0 && S_ISREG(request.st_mode) && request.st_size > 0;
    if (!is_asked) return;

    answers = dup(4), out = dup(1), err = dup(2);
    std::string text(request.st_size, '\0');
    if (pread(3, &text[0], text.size(), 0) < 0 || ftruncate(3, 0) != 0) _exit(1);
    close(3);
    close(4);

    std::istringstream lines(text);
    std::string verb, id;
    std::getline(std::getline(lines, secret), verb);
    while (std::getline(lines, id)) wanted.insert(id);
    is_listing = verb == "list";
    runs_disabled = verb == "run-disabled";

    // So that what a test prints outlasts its crash.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  }

  void found(const std::string &id, const std::string &name, const char *file, long line) {
    send("found", ",\"id\":" + ::quoted(id) + ",\"name\":" + ::quoted(name) + ",\"short_name\":" + ::quoted(name) +
                      ",\"places\":[" + place(file, line) + "]");
  }

  void prepare(const std::vector<std::string> &ids) {
    mark();
    send("prepare", list(ids));
  }

  void begin(const std::string &id) {
    mark();
    send("begin", ",\"id\":" + ::quoted(id));
  }

  void passed(const std::string &id) { send("passed", ",\"id\":" + ::quoted(id)); }

  void failed(const std::vector<std::string> &ids, const std::string &fields) {
    send("failed", list(ids) + ",\"failure\":{" + fields + "}");
  }

  void skipped(const std::string &id) { failed({id}, "\"kind\":\"skip\""); }

  void done() {
    flush();
    send("done", "");
  }

 private:
  pid_t process;
  int answers = -1, out = -1, err = -1;
  std::string secret;

  static std::string list(const std::vector<std::string> &ids) {
    std::string json;
    for (const std::string &id : ids) json += (json.empty() ? "" : ",") + ::quoted(id);
    return ",\"ids\":[" + json + "]";
  }

  static void write_all(int to, const std::string &text) {
    for (size_t done = 0; done < text.size();) {
      ssize_t count = write(to, text.data() + done, text.size() - done);
      if (count <= 0) return;
      done += count;
    }
  }

  static void flush() {
    std::cout.flush();
    std::fflush(stdout);
  }

  void mark() {
    flush();
    write_all(out, "\x1e\x1f\x1e\n");
    write_all(err, "\x1e\x1f\x1e\n");
  }

  void send(const char *event, const std::string &fields) {
    // A child of a fork has returned into the framework, and would run the other tests twice.
    if (getpid() != process) _exit(0);
    write_all(answers, "\n" + secret + " {\"event\":" + ::quoted(event) + fields + "}\n");
  }
};

// It is made before any global of the code under test.
#ifdef __linux__
__attribute__((init_priority(101)))
#endif
Records records;

}  // namespace

#endif
