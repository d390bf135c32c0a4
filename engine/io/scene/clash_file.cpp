#include "graze/clash_file.hpp"

#include <algorithm>
#include <array>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/scene/json_parser.hpp"

namespace graze {
namespace detail::scene_json {
namespace {

Verdict read_verdict(const Field& field) {
  std::array<std::string_view, static_cast<std::size_t>(Verdict::too_close) + 1> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = name_of(static_cast<Verdict>(i));
  return static_cast<Verdict>(field.choice(names));
}

AcceptedClash read_accepted_clash(const Field& pair) {
  // A mistyped limit would otherwise accept any clash.
  pair.allow_only({"a", "b", "verdict", "interference", "distance", "point", "accepted", "note"});
  AcceptedClash accepted{pair.at("a").text(), pair.at("b").text()};
  ClashAllowance& allowance = accepted.allowance;
  if (const auto verdict = pair.find("verdict")) allowance.verdict = read_verdict(*verdict);
  if (const auto gap = pair.find("distance")) allowance.gap = std::max(gap->number(), 0.0);
  if (const auto interference = pair.find("interference")) {
    if (interference->number() < 0) interference->fail_expecting("a length of at least 0");
    allowance.interference = interference->number();
  }
  return accepted;
}

std::vector<AcceptedClash> read_accepted_clashes(const std::string& text) {
  if (text.starts_with("a,b,") || text.starts_with("a;b;")) {
    refuse("this is a table; accepted pairs come from the report that --json prints");
  }
  Json root;
  parse_json(text, root);
  const Field pairs = Field(root).at("pairs");
  std::vector<AcceptedClash> list;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    AcceptedClash accepted = read_accepted_clash(pairs.item(i));
    if (accepted.allowance.verdict != Verdict::touching) list.push_back(std::move(accepted));
  }
  return list;
}

}  // namespace
}  // namespace detail::scene_json

std::vector<AcceptedClash> load_accepted_clashes(const std::filesystem::path& path) {
  using namespace detail::scene_json;
  return detail::with_place(
      [&] { return path.string(); },
      [&] { return read_accepted_clashes(detail::utf8_text(json_bytes(path))); });
}

}  // namespace graze
