#include <csignal>
#include <exception>
#include <new>

#include "commands.hpp"
#include "output.hpp"

int main(int argc, char** argv) {
  using namespace graze::cli;
  // A failed write then returns an error, which is reported and cleaned up like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = run_command_line(all_commands, argc, argv);
    flush_output();
    return status;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return 2;
}
