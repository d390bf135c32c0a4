#pragma once

#include "graze/world.hpp"
#include "results.hpp"

namespace graze::python {

template <>
inline constexpr const char* native_name<World> = "a World";

template <>
struct Convert<World::Handle> : ConvertHandle<World::Handle> {};
template <>
struct Convert<JointHandle> : ConvertHandle<JointHandle> {};

}  // namespace graze::python
