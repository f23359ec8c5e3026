#pragma once

#include <optional>
#include <string_view>

namespace zksim {

/// The part of ZooKeeper that a key, op or value belongs to, if that is one which zksim leaves out.
[[nodiscard]] std::optional<std::string_view> not_modelled(std::string_view word);

}  // namespace zksim
