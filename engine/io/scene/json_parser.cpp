#include "io/scene/json_parser.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include "io/faults.hpp"

namespace graze::detail::scene_json {
namespace {

/// Copying and writing a value recurse, so its depth must be bounded.
constexpr std::size_t deepest_nesting = 64;

/// Where the byte with this number, from 1, lies. A text of one line has only columns.
std::string place_in(std::string_view text, std::size_t byte) {
  if (text.find('\n') == std::string_view::npos) return "column " + std::to_string(byte);
  const std::string_view before = text.substr(0, byte - 1);
  return "line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
         std::to_string(byte - (before.rfind('\n') + 1));
}

/// What the writer likely meant, if the last byte of the text is where it goes wrong.
std::string_view hint_for(std::string_view text) {
  if (text.empty()) return "";
  const std::string_view before =
      text.substr(0, text.find_last_not_of(" \t\r\n", text.size() - 2) + 1);
  const auto is_one_of = [&](std::string_view marks) {
    return marks.find(text.back()) != std::string_view::npos;
  };
  if (is_one_of("NI")) return " (JSON has no NaN or Infinity)";
  if (is_one_of("/#")) return " (JSON has no comments)";
  if (is_one_of("'`")) return " (JSON has no other quotes than \")";
  if (is_one_of("]}") && before.ends_with(',')) return " (JSON has no comma after the last item)";
  return "";
}

/// Inserting by key would search all the members again. And their keys are const, so the list
/// would grow by copying each value, which may be a whole mesh.
void append_member(Json::object_t& members, const std::string& key, Json value) {
  if (members.size() == members.capacity()) {
    Json::object_t larger;
    larger.reserve(std::max<std::size_t>(2 * members.size(), 2));
    for (auto& member : members) larger.emplace_back(member.first, std::move(member.second));
    members.swap(larger);
  }
  members.emplace_back(key, std::move(value));
}

/// The library's own builder lets the last of two equal keys win, and keeps no path.
class JsonBuilder final : public Json::json_sax_t {
 public:
  JsonBuilder(std::string_view text, Json& root) : text_(text), root_(root) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    Level& level = levels_.back();
    const auto [entry, is_new] = level.keys.insert(std::move(name));
    level.key = &*entry;
    if (!is_new) fail("the key is given twice");
    return true;
  }

  bool parse_error(std::size_t byte, const std::string& token,
                   const Json::exception& error) override {
    constexpr int number_overflow = 406;
    if (error.id == number_overflow) fail("expected a finite number, not " + shortened(token));
    // The library's message is "...: syntax error while parsing X - CAUSE; last read: 'TEXT'".
    std::string cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    if (const auto dash = cause.find(" - "); dash != std::string::npos) cause.erase(0, dash + 3);
    if (byte <= text_.size()) cause += hint_for(text_.substr(0, byte));
    fail("not valid JSON at " + place_in(text_, byte) + ": " + cause);
  }

 private:
  struct Level {
    Json container;
    std::set<std::string> keys{};
    const std::string* key = nullptr;  ///< The one in `keys` whose value is being read.
  };

  bool add(Json value) {
    if (levels_.empty()) {
      root_ = std::move(value);
    } else if (Level& level = levels_.back(); level.container.is_array()) {
      level.container.push_back(std::move(value));
    } else {
      append_member(level.container.get_ref<Json::object_t&>(), *level.key, std::move(value));
      level.key = nullptr;
    }
    return true;
  }

  bool open(Json container) {
    if (levels_.size() == deepest_nesting) {
      fail("nested more than " + std::to_string(deepest_nesting) + " levels deep");
    }
    levels_.push_back({std::move(container)});
    return true;
  }

  bool close() {
    Json container = std::move(levels_.back().container);
    levels_.pop_back();
    return add(std::move(container));
  }

  [[noreturn]] void fail(const std::string& cause) {
    std::string path;
    for (const Level& level : levels_) {
      if (level.container.is_array()) path = item_path(path, level.container.size());
      if (level.key != nullptr) path = member_path(path, *level.key);
    }
    if (!levels_.empty()) root_ = std::move(levels_.front().container);
    throw_at(path, cause);
  }

  std::string_view text_;
  Json& root_;
  std::deque<Level> levels_;
};

}  // namespace

std::string json_bytes(const std::filesystem::path& path) {
  const auto refuse_for_errno = [] {
    refuse("cannot read the file: " + std::generic_category().message(errno),
           ErrorCode::unreadable_file);
  };
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) refuse_for_errno();
  std::string bytes;
  std::array<char, 1 << 14> buffer;
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    if (bytes.size() + count > largest_json_bytes) {
      refuse("the file is larger than " + std::to_string(largest_json_bytes >> 20) +
                 " MiB; put large meshes in files of their own",
             ErrorCode::limit_exceeded);
    }
    bytes.append(buffer.data(), count);
  }
  if (std::ferror(file.get()) != 0) refuse_for_errno();
  if (bytes.empty()) refuse("the file is empty");
  return bytes;
}

void parse_json(std::string_view text, Json& root) {
  // The library would take a zero byte for the end of the text.
  if (const auto zero = text.find('\0'); zero != std::string_view::npos) {
    throw_at("", "not valid JSON at " + place_in(text, zero + 1) + ": a zero byte");
  }
  JsonBuilder builder(text, root);
  Json::sax_parse(text, &builder);
}

}  // namespace graze::detail::scene_json
