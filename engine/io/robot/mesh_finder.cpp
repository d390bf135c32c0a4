#include "io/robot/mesh_finder.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/file_bytes.hpp"
#include "io/mesh/xml.hpp"

namespace graze::detail {
namespace {

using FilePath = std::filesystem::path;

// How far below an entry of ROS_PACKAGE_PATH a package is sought.
constexpr int deepest_package = 4;

bool is_there(const FilePath& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

std::vector<FilePath> paths_in_variable(const char* name) {
  const char* value = std::getenv(name);
  std::istringstream list(value != nullptr ? value : "");
  std::vector<FilePath> paths;
  for (std::string path; std::getline(list, path, ':');) {
    if (!path.empty()) paths.emplace_back(path);
  }
  return paths;
}

/// The name in a folder's package.xml. It is empty if there is none that can be read.
std::string package_in(const FilePath& folder) {
  if (!is_there(folder / "package.xml")) return {};
  try {
    const XmlFile manifest(file_bytes(folder / "package.xml"), "package");
    std::string name;
    std::istringstream(text_of(child_of(manifest.root(), "name"))) >> name;
    return name;
  } catch (const Error&) {
    return {};
  }
}

void add_packages_below(const FilePath& folder, const std::string& package, int depth,
                        std::vector<FilePath>& found) {
  if (const std::string name = package_in(folder); !name.empty()) {
    if (name == package) found.push_back(folder);
    return;
  }
  if (depth == deepest_package) return;
  std::vector<FilePath> children;
  std::error_code fault, ignored;
  for (std::filesystem::directory_iterator entry(folder, fault), end; !fault && entry != end;
       entry.increment(fault)) {
    if (entry->is_directory(ignored) && !entry->path().filename().string().starts_with('.'))
      children.push_back(entry->path());
  }
  std::ranges::sort(children);
  for (const FilePath& child : children) add_packages_below(child, package, depth + 1, found);
}

std::vector<FilePath> ros_folders_of(const std::string& package) {
  std::vector<FilePath> folders;
  for (const FilePath& entry : paths_in_variable("ROS_PACKAGE_PATH")) {
    folders.push_back(entry / package);
    if (!is_there(folders.back())) add_packages_below(entry, package, 0, folders);
  }
  for (const FilePath& prefix : paths_in_variable("AMENT_PREFIX_PATH"))
    folders.push_back(prefix / "share" / package);
  return folders;
}

/// A URI may spell a blank as `%20`.
std::optional<FilePath> first_there(const std::vector<FilePath>& folders, const FilePath& rest) {
  for (const FilePath& folder : folders) {
    for (const FilePath& path : {folder / rest, folder / percent_decoded(rest.string())}) {
      if (is_there(path)) return path;
    }
  }
  return std::nullopt;
}

[[noreturn]] void refuse_missing(const std::vector<FilePath>& folders, const FilePath& rest,
                                 const std::string& more = "") {
  std::string places;
  for (const FilePath& folder : folders)
    places += (places.empty() ? "" : ", ") + (folder / rest).string();
  if (!places.empty()) places = "at " + places + (more.empty() ? "" : ", and ");
  refuse("it was not found; it was sought " + places + more, ErrorCode::unreadable_file);
}

}  // namespace

MeshFinder::MeshFinder(const Path& folder, std::map<std::string, Path> packages)
    : packages_(std::move(packages)) {
  std::error_code ignored;
  folder_ =
      (absolute(folder.empty() ? "." : folder, ignored) / "").lexically_normal().parent_path();
}

FilePath MeshFinder::find(std::string name) {
  std::ranges::replace(name, '\\', '/');
  for (const std::string_view scheme : {"package://", "model://"}) {
    if (!name.starts_with(scheme)) continue;
    const std::size_t slash = name.find('/', scheme.size());
    if (slash == std::string::npos) refuse("it names a package, and no file in it");
    return find_in_package(name.substr(scheme.size(), slash - scheme.size()),
                           Path(name.substr(slash)).relative_path());
  }
  if (name.starts_with("file://")) name.erase(0, std::string_view("file://").size());
  if (name.find("://") != std::string::npos)
    refuse("only package://, file:// and plain paths can be read", ErrorCode::unsupported);
  // A file in a folder `urdf` often names its meshes from the folder above.
  std::vector<Path> folders{folder_};
  if (Path(name).is_relative()) folders.push_back(folder_.parent_path());
  if (const auto found = first_there(folders, name)) return *found;
  refuse_missing(folders, name);
}

FilePath MeshFinder::find_in_package(const std::string& package, const Path& rest) {
  if (const auto given = packages_.find(package); given != packages_.end()) {
    if (const auto found = first_there({given->second}, rest)) return *found;
    refuse_missing({given->second}, rest);
  }
  if (!ros_folders_.contains(package)) ros_folders_[package] = ros_folders_of(package);
  std::vector<Path> folders = ros_folders_[package], renamed;
  for (Path above = folder_;; above = above.parent_path()) {
    folders.push_back(above / package);
    // A download may have given the package's folder another name.
    const std::string own = package_in(above);
    if (own.empty() || own == package) renamed.push_back(above);
    if (above == above.parent_path()) break;
  }
  folders.insert(folders.end(), renamed.begin(), renamed.end());
  if (const auto found = first_there(folders, rest)) return *found;
  refuse_missing(ros_folders_[package], rest,
                 "in " + folder_.string() +
                     " and each folder above it. Give the folder of package " + package +
                     ", or put it on ROS_PACKAGE_PATH");
}

}  // namespace graze::detail
