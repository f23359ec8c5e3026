#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "sim/scenario/source.h"

// A link that holds a whole scenario in its fragment, which a browser sends to no server:
// "SITE#share1=DATA&event=12". DATA is the scenario's text, compressed by zlib and written in base64url.
namespace zksim {

/// Well below what browsers take in an address.
inline constexpr std::size_t kMaxLinkCharacters = 500'000;
inline constexpr std::size_t kMaxLinkedBytes = std::size_t{8} << 20U;

/// The text must hold its script. `event` counts from 1. Throws BadInput if the text is too large.
[[nodiscard]] std::string make_link(std::string_view site, std::string_view text,
                                    std::optional<std::size_t> event = std::nullopt);

[[nodiscard]] bool is_shared_link(std::string_view name);
/// Throws BadInput if the link is damaged or too large.
[[nodiscard]] Source open_link(std::string_view link);
/// The event that the link opens at, if it names one.
[[nodiscard]] std::optional<std::size_t> linked_event(std::string_view link);

}  // namespace zksim
