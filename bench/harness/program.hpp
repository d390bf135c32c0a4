#pragma once

#include <exception>
#include <filesystem>
#include <iostream>

namespace graze::bench {

/// Runs the body of a `main`. An exception becomes a message and exit status 2.
template <class Body>
int exit_status_of(Body body) {
  try {
    return body();
  } catch (const std::exception& error) {
    std::cerr << "bench: " << error.what() << '\n';
    return 2;
  }
}

inline void say_skipped(const char* what, const std::filesystem::path& missing) {
  std::cout << what << " was SKIPPED: there is no " << missing << ".\n\n";
}

}  // namespace graze::bench
