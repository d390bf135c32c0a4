#pragma once

// Checked access to users' JSON. Every fault is an `Error` that starts with the path of the key,
// such as "a.shape.vertices[3][0]".

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graze/error.hpp"
#include "graze/pose.hpp"

namespace graze::detail::scene_json {

using Json = nlohmann::ordered_json;

/// One line of ASCII, with doubles in full.
std::string json_text(const Json& value);

/// The start of a text that may be too long for a message.
std::string shortened(std::string_view text);

std::string member_path(const std::string& parent, std::string_view key);
std::string item_path(const std::string& parent, std::size_t index);
[[noreturn]] void throw_at(const std::string& path, const std::string& cause,
                           ErrorCode code = ErrorCode::malformed_file);

/// A view of a value, which must outlive it, and the way there.
class Field {
 public:
  explicit Field(const Json& value, std::string path = "")
      : value_(&value), path_(std::move(path)) {}

  const Json& value() const { return *value_; }
  bool is_list() const { return value_->is_array(); }

  std::optional<Field> find(const std::string& key) const;
  Field at(const std::string& key) const;
  void allow_only(std::span<const std::string_view> keys) const;
  void allow_only(std::initializer_list<std::string_view> keys) const {
    allow_only(std::span(keys));
  }
  /// The keys of an object and their values, in order.
  std::vector<std::pair<std::string, Field>> entries() const;

  /// The length of a list.
  std::size_t size() const;
  Field item(std::size_t index) const;
  void expect_list_of(std::size_t count, std::string_view items) const;

  bool boolean() const;
  const std::string& text() const;
  /// The place of a string among `names`.
  std::size_t choice(std::span<const std::string_view> names) const;
  /// It is finite.
  double number() const;
  std::uint64_t whole_number(std::uint64_t least, std::uint64_t most) const;
  std::vector<double> numbers(std::size_t count) const;
  Vec3 vector() const { return Vec3(numbers(3).data()); }

  /// Returns what `make` does, and puts this path before any `Error` from it.
  template <class Make>
  auto blame(const Make& make) const {
    try {
      return make();
    } catch (const Error& error) {
      fail(error.what(), error.code());
    }
  }

  [[noreturn]] void fail(const std::string& cause,
                         ErrorCode code = ErrorCode::malformed_file) const {
    throw_at(path_, cause, code);
  }
  [[noreturn]] void fail_expecting(std::string_view expected) const;

 private:
  const Json::object_t& members() const;

  const Json* value_;
  std::string path_;
};

}  // namespace graze::detail::scene_json
