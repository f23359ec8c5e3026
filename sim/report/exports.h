#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "sim/explain/captions/caption.h"
#include "sim/play/record.h"

// A run as a picture. Each throws BadInput, with the limit and a way out, if the result would be too large
// for the programs that show it.
namespace zksim {

inline constexpr std::size_t kMaxExportEvents = 500'000;
inline constexpr std::size_t kMaxSvgPixels = 32'000;     // in height; librsvg and browsers stop at 32,767
inline constexpr std::size_t kMaxMermaidBytes = 50'000;  // Mermaid's own maxTextSize
inline constexpr std::size_t kMaxDotNodes = 2'000;

struct ExportOptions {
  Language language = Language::English;
  Detail detail = Detail::Normal;  // only Full has the start-up
  Theme theme = Theme::Light;
};

/// The sequence chart, in as many strips as it takes to keep every label at full size.
[[nodiscard]] std::string to_svg(const Program& program, std::span<const Record> records,
                                 const ExportOptions& options = {});
/// A sequence diagram.
[[nodiscard]] std::string to_mermaid(const Program& program, std::span<const Record> records,
                                     const ExportOptions& options = {});
/// The causal graph.
[[nodiscard]] std::string to_dot(const Program& program, std::span<const Record> records,
                                 const ExportOptions& options = {});

/// Throws BadInput: "too large for FORMAT: more than LIMIT UNIT".
[[noreturn]] void refuse_export(const Program& program, std::string_view format, std::size_t limit,
                                std::string_view unit);

/// "#4a9bff"
[[nodiscard]] std::string hex_colour(Ink ink, Theme theme);

}  // namespace zksim
