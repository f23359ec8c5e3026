#pragma once

#include "sim/explain/why/text.h"

namespace zksim {

/// One record of an answer's chain, in a few words.
[[nodiscard]] ChainLink chain_link(const Inquiry& inquiry, const WhyAnswer& answer, std::size_t record,
                                   Language language);

}  // namespace zksim
