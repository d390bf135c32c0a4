#include "io/scene/json_field.hpp"

#include <algorithm>
#include <cmath>

namespace graze::detail::scene_json {
namespace {

std::string description(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list of " + std::to_string(value.size());
  return shortened(json_text(value));
}

/// Such as "a, b or c", with this text before the last.
std::string listed(std::span<const std::string_view> words, std::string_view last_joint) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 < words.size() ? ", " : last_joint;
    text += words[i];
  }
  return text;
}

}  // namespace

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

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

void throw_at(const std::string& path, const std::string& cause, ErrorCode code) {
  throw Error(code, path.empty() ? cause : shortened(path) + ": " + cause);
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

void Field::allow_only(std::span<const std::string_view> keys) const {
  for (const auto& member : members()) {
    if (std::ranges::find(keys, member.first) != keys.end()) continue;
    throw_at(member_path(path_, member.first),
             "unknown key; the keys here are " + listed(keys, ", "));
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
  if (!is_list() || size() != count) {
    fail_expecting("a list of " + std::to_string(count) + " " + std::string(items));
  }
}

bool Field::boolean() const {
  if (!value_->is_boolean()) fail_expecting("true or false");
  return value_->get<bool>();
}

const std::string& Field::text() const {
  if (!value_->is_string()) fail_expecting("a string");
  return value_->get_ref<const std::string&>();
}

std::size_t Field::choice(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, text());
  if (found == names.end()) fail_expecting(listed(names, " or "));
  return found - names.begin();
}

double Field::number() const {
  if (!value_->is_number()) fail_expecting("a number");
  const auto number = value_->get<double>();
  // No text gives such a number, but a scene that is checked before it is saved may.
  if (!std::isfinite(number)) fail("the number is not finite");
  return number;
}

std::uint64_t Field::whole_number(std::uint64_t least, std::uint64_t most) const {
  // Some programs write every number as a float, which is exact only up to 2^53.
  const double real = number();
  if (value_->is_number_unsigned() || (real >= 0 && real <= 0x1p53 && real == std::floor(real))) {
    const auto whole = value_->get<std::uint64_t>();
    if (whole >= least && whole <= most) return whole;
  }
  fail_expecting("a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

std::vector<double> Field::numbers(std::size_t count) const {
  expect_list_of(count, "numbers");
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = item(i).number();
  return values;
}

void Field::fail_expecting(std::string_view expected) const {
  fail("expected " + std::string(expected) + ", not " + description(*value_));
}

}  // namespace graze::detail::scene_json
