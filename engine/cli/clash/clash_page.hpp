#pragma once

#include <string>

#include "clash/clash_check.hpp"

namespace graze::cli {

std::string clash_page(const ClashCheck& check);

}  // namespace graze::cli
