#include "common/temporary_file.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace graze::cli {
namespace {

// More than any command has output files.
std::array<std::atomic<const char*>, 4> temporary_paths;

void remove_temporary_files_and_end(int signal) {
  remove_temporary_files();
  // Ending by the signal itself lets a shell's loop stop too.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::atomic<const char*>* list_for_removal(const char* path) {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction current {};
    sigaction(signal, nullptr, &current);
    // What is ignored, as under nohup, stays so.
    if (current.sa_handler == SIG_DFL) std::signal(signal, remove_temporary_files_and_end);
  }
  for (auto& listing : temporary_paths) {
    const char* unused = nullptr;
    if (listing.compare_exchange_strong(unused, path)) return &listing;
  }
  throw std::system_error(EMFILE, std::generic_category());
}

}  // namespace

void remove_temporary_files() noexcept {
  for (const auto& listing : temporary_paths) {
    if (const char* path = listing.load()) unlink(path);
  }
}

// The path is listed before the file exists, so that no signal comes between.
TemporaryFile::TemporaryFile(const std::filesystem::path& folder)
    : path_(folder / ".graze-XXXXXX"),
      listing_(list_for_removal(path_.c_str())),
      descriptor_(mkstemp(path_.data())) {
  if (descriptor_ >= 0) return;
  *listing_ = nullptr;
  throw std::system_error(errno, std::generic_category());
}

TemporaryFile::~TemporaryFile() {
  if (listing_ == nullptr) return;
  unlink(path_.c_str());
  *listing_ = nullptr;
}

void TemporaryFile::rename_to(const std::filesystem::path& path) {
  std::filesystem::rename(path_, path);
  *listing_ = nullptr;
  listing_ = nullptr;
}

}  // namespace graze::cli
