// The rest of the driver for C++: it reports what a call throws.
#ifndef FAIRMARK_LINT
#pragma GCC system_header
#endif
#include <cxxabi.h>

#include <iostream>
#include <new>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

static void flush_streams(void) {
  std::cout.flush();
}

// Of the exception that is being handled, without its namespaces.
static std::string name_of_thrown() {
  const std::type_info *type = abi::__cxa_current_exception_type();
  char *full = type ? abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr) : nullptr;
  std::string name = full ? full : "exception";
  free(full);
  name = name.substr(0, name.find('<'));
  return name.substr(name.rfind(':') + 1);
}

template <class Class>
static void add_if(const std::exception &error, const char *name, std::vector<std::string> &classes) {
  if (dynamic_cast<const Class *>(&error)) classes.push_back(name);
}

static void put_raised(unsigned long step, const std::vector<std::string> &classes, const char *message) {
  line_length = 0;
  fairmark_put_count('l', 5);
  fairmark_put_string('s', "raised");
  fairmark_put_count('i', step);
  fairmark_put_count('l', classes.size());
  for (const std::string &name : classes) fairmark_put_string('s', name.c_str());
  fairmark_put_string('s', message);
  fairmark_put_count('l', 0);
}

static int attempt(const fairmark_adapter *adapter, fairmark_slot **arguments, unsigned long step) {
  try {
    return adapter->call(arguments, &slots[step]);
  } catch (const std::bad_alloc &) {
    throw;
  } catch (const std::exception &error) {
    std::vector<std::string> classes{name_of_thrown()};
    add_if<std::invalid_argument>(error, "invalid_argument", classes);
    add_if<std::domain_error>(error, "domain_error", classes);
    add_if<std::out_of_range>(error, "out_of_range", classes);
    add_if<std::overflow_error>(error, "overflow_error", classes);
    add_if<std::logic_error>(error, "logic_error", classes);
    add_if<std::runtime_error>(error, "runtime_error", classes);
    classes.push_back("exception");
    put_raised(step, classes, error.what());
  } catch (const char *message) {
    put_raised(step, {name_of_thrown()}, message);
  } catch (...) {
    put_raised(step, {name_of_thrown()}, "");
  }
  return -1;
}
