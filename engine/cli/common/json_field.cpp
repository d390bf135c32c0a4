#include "common/json_field.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace graze::cli {
namespace {

std::string description(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return fmt::format("a list of {}", value.size());
  return shortened(json_text(value));
}

}  // namespace

std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 80;
  return std::string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

std::string member_path(const std::string& parent, std::string_view key) {
  std::string name = shortened(key);
  // An exception's message would end at a zero byte.
  if (name.empty() || name.find('\0') != std::string::npos) name = json_text(name);
  return parent.empty() ? name : parent + "." + name;
}

std::string item_path(const std::string& parent, std::size_t index) {
  return parent + "[" + std::to_string(index) + "]";
}

void throw_at(const std::string& path, const std::string& cause) {
  throw Error(ErrorCode::malformed_file, path.empty() ? cause : shortened(path) + ": " + cause);
}

const Json::object_t& Field::members() const {
  if (!value_->is_object()) fail_expecting("an object");
  return value_->get_ref<const Json::object_t&>();
}

std::optional<Field> Field::find(const std::string& key) const {
  const auto member = members().find(key);
  if (member == members().end()) return std::nullopt;
  return Field(member->second, member_path(path_, key));
}

Field Field::at(const std::string& key) const {
  if (std::optional<Field> member = find(key)) return *std::move(member);
  throw_at(member_path(path_, key), "the key is missing");
}

void Field::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& member : members()) {
    if (std::ranges::find(keys, member.first) != keys.end()) continue;
    throw_at(member_path(path_, member.first),
             fmt::format("unknown key; the keys here are {}", fmt::join(keys, ", ")));
  }
}

std::vector<std::pair<std::string, Field>> Field::entries() const {
  std::vector<std::pair<std::string, Field>> result;
  for (const auto& [key, member] : members()) {
    result.emplace_back(key, Field(member, member_path(path_, key)));
  }
  return result;
}

std::size_t Field::size() const {
  if (!is_list()) fail_expecting("a list");
  return value_->size();
}

Field Field::item(std::size_t index) const {
  return Field(value_->at(index), item_path(path_, index));
}

void Field::expect_list_of(std::size_t count, std::string_view items) const {
  if (!is_list() || size() != count) fail_expecting(fmt::format("a list of {} {}", count, items));
}

bool Field::boolean() const {
  if (!value_->is_boolean()) fail_expecting("true or false");
  return value_->get<bool>();
}

const std::string& Field::text() const {
  if (!value_->is_string()) fail_expecting("a string");
  return value_->get_ref<const std::string&>();
}

double Field::number() const {
  if (!value_->is_number()) fail_expecting("a number");
  return value_->get<double>();
}

std::vector<double> Field::numbers(std::size_t count) const {
  expect_list_of(count, "numbers");
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = item(i).number();
  return values;
}

void Field::fail_expecting(std::string_view expected) const {
  fail(fmt::format("expected {}, not {}", expected, description(*value_)));
}

}  // namespace graze::cli
