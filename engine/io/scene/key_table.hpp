#pragma once

// Tables of the keys of a JSON object, each of which sets one field of a record. One row both reads
// and writes its key, so the two cannot drift apart.

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/scene/value_json.hpp"

namespace graze::detail::scene_json {

template <class Record>
struct Key {
  std::string_view name;
  void (*read)(const Field&, Record&);
  Json (*write)(const Record&);
};

template <class Plain>
Json value_json(const Plain& value) {
  return value;
}
inline Json value_json(const Vec3& vector) { return vector_json(vector); }
inline Json value_json(const Eigen::Matrix3d& matrix) { return matrix_json(matrix); }
inline Json value_json(const StoredPose& pose) { return pose_json(pose); }
template <class Value>
Json value_json(const std::optional<Value>& value) {
  return value ? value_json(*value) : Json();
}

/// The name of an enumerator, where `names` is in the enumeration's order.
template <class Enumeration>
Json choice_json(Enumeration value, std::span<const std::string_view> names) {
  const auto index = static_cast<std::size_t>(value);
  return std::string(index < names.size() ? names[index] : "unknown");
}

template <class Pointer>
struct MemberTraits;
template <class Owner, class Value>
struct MemberTraits<Value Owner::*> {
  using Record = Owner;
};

/// The key whose value `Read` turns into a record's `Member`. `Write` does the reverse, and is
/// needed only for a type that `value_json` does not know.
template <auto Member, auto Read, auto Write = nullptr>
constexpr auto key_for(std::string_view name) {
  using Record = typename MemberTraits<decltype(Member)>::Record;
  return Key<Record>{name, [](const Field& field, Record& record) { record.*Member = Read(field); },
                     [](const Record& record) {
                       if constexpr (std::is_null_pointer_v<decltype(Write)>) {
                         return value_json(record.*Member);
                       } else {
                         return Write(record.*Member);
                       }
                     }};
}

/// The object may also have the `allowed` keys, which the caller reads. What it leaves out is as in
/// `record`.
template <class Record, std::size_t Count>
Record read_keys(const Field& object, const std::array<Key<Record>, Count>& keys,
                 std::vector<std::string_view> allowed = {}, Record record = {}) {
  for (const Key<Record>& key : keys) allowed.push_back(key.name);
  object.allow_only(allowed);
  for (const Key<Record>& key : keys) {
    if (const auto field = object.find(std::string(key.name))) key.read(*field, record);
  }
  return record;
}

/// Adds to `object` the keys whose values differ from those in `defaults`.
template <class Record, std::size_t Count>
Json with_keys(Json object, const Record& record, const std::array<Key<Record>, Count>& keys,
               const Record& defaults = {}) {
  for (const Key<Record>& key : keys) {
    Json value = key.write(record);
    // The text tells 0 from -0, and `==` tells apart the numbers that are not finite.
    const Json usual = key.write(defaults);
    if (value == usual && is_same_json(value, usual)) continue;
    object[std::string(key.name)] = std::move(value);
  }
  return object;
}

}  // namespace graze::detail::scene_json
