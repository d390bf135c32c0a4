#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include "commands.hpp"
#include "output.hpp"
#include "temporary_file.hpp"

namespace graze::cli {
namespace {

constexpr int error_status = 2;

void print_fault(const std::exception& fault) {
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&fault) != nullptr;
  print_error(lacks_memory ? "out of memory" : fault.what());
}

/// Memory can run out where nothing may throw: the JSON library allocates in a destructor, and
/// TBB's threads start each other. It can also be too short for the exception itself.
[[noreturn]] void end_on_stray_fault() {
  const bool lacks_memory = errno == ENOMEM;
  static std::atomic_flag is_ending;
  while (is_ending.test_and_set()) is_ending.wait(true);
  remove_temporary_files();
  try {
    if (std::current_exception()) throw;
    if (!lacks_memory) std::abort();
    print_fault(std::bad_alloc());
  } catch (const std::exception& fault) {
    print_fault(fault);
  } catch (...) {
    std::abort();
  }
  std::_Exit(error_status);
}

}  // namespace
}  // namespace graze::cli

int main(int argc, char** argv) {
  using namespace graze::cli;
  std::set_terminate(end_on_stray_fault);
  // A failed write then returns an error, which is reported and cleaned up like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = run_command_line(all_commands, argc, argv);
    flush_output();
    return status;
  } catch (const std::exception& fault) {
    print_fault(fault);
  }
  return error_status;
}
