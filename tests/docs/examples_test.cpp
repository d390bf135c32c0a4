// Compiles the C++ examples of the manual, and runs those that extract_examples.mjs lists.

#undef NDEBUG
#include <cassert>
#include <exception>
#include <iostream>
#include <sstream>
#include <string>

#include "context.hpp"

struct Example {
  const char* place;
  int (*run)();
  const char* prints;  // Null if the page does not say.
};

#include "examples.inc"

namespace {

/// Empty if the example does what its page says.
std::string fault_of(const Example& example) {
  const std::ostringstream printed;
  std::cout.rdbuf(printed.rdbuf());
  std::string fault;
  try {
    if (const int status = example.run(); status != 0) {
      fault = "it returns " + std::to_string(status);
    } else if (example.prints != nullptr && printed.str() != example.prints) {
      fault = "it prints\n" + printed.str() + "and not\n" + example.prints;
    }
  } catch (const std::exception& error) {
    fault = std::string("it throws: ") + error.what();
  }
  std::cout.rdbuf(nullptr);
  return fault;
}

}  // namespace

int main() {
  bool all_pass = true;
  for (const Example& example : examples) {
    const std::string fault = fault_of(example);
    std::cerr << example.place << ": " << (fault.empty() ? "passes" : fault) << '\n';
    all_pass = all_pass && fault.empty();
  }
  return all_pass ? 0 : 1;
}
