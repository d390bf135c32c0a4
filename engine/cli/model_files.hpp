#pragma once

#include <tbb/collaborative_call_once.h>

#include <exception>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "graze/model.hpp"

namespace graze::cli {

/// The models of the mesh files that a JSON file names. Each is built once for each scale and
/// solidity, however many threads ask for it.
class ModelFiles {
 public:
  /// Relative names start from `folder`.
  explicit ModelFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Throws `Error` with the file's name if it cannot be read or `Model` refuses it.
  Model get(const std::string& name, const ModelOptions& options);

  /// One spelling for the ways to a file. A link keeps its own name, whose extension tells the
  /// format.
  static std::filesystem::path plain_path(const std::filesystem::path& path);

 private:
  using Key = std::tuple<std::string, double, double, double, bool>;

  struct Entry {
    tbb::collaborative_once_flag is_built;
    std::optional<Model> model;
    std::exception_ptr fault;
  };

  Entry& entry_for(const Key& key);

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::map<Key, Entry> entries_;
};

}  // namespace graze::cli
