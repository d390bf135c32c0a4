#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include "commands.hpp"
#include "common/output.hpp"
#include "common/temporary_file.hpp"

namespace graze::cli {
namespace {

constexpr int error_status = 2;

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
    print_error(cause_of(std::bad_alloc()));
  } catch (const std::exception& fault) {
    print_error(cause_of(fault));
  } catch (...) {
    std::abort();
  }
  std::_Exit(error_status);
}

/// glibc sets aside 64 MiB of addresses for each thread. Under `ulimit -v`, 16 cores would take
/// a whole gigabyte before any work is done.
void spare_address_space() {
#ifdef M_ARENA_MAX
  rlimit cap{};
  if (getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur == RLIM_INFINITY) return;
  mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<rlim_t>(cap.rlim_cur >> 29, 1, 256)));
#endif
}

}  // namespace
}  // namespace graze::cli

int main(int argc, char** argv) {
  using namespace graze::cli;
  std::set_terminate(end_on_stray_fault);
  spare_address_space();
  // A failed write then returns an error, which is reported and cleaned up like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = run_command_line(all_commands, argc, argv);
    flush_output();
    return status;
  } catch (const std::exception& fault) {
    print_error(cause_of(fault));
  }
  return error_status;
}
