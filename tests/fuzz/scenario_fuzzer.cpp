#include "sim/check/judge.h"
#include "sim/check/update.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"
#include "tests/fuzz/require.h"

// Any text is refused, or else it can be written back, played within the guarantees, and updated.
namespace zksim {
namespace {

constexpr Limits kBrief{.actions = 3'000, .unsettled_actions = 3'000, .bytes = 20'000'000};

std::optional<Scenario> read_if_sound(const Source& source) {
  try {
    return read_scenario(source);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

bool is_small(const Scenario& scenario) {
  std::uint32_t clients = 0;
  for (const ClientSpec& client : scenario.clients) clients += client.count.value_or(1);
  return clients <= 200;
}

void try_text(std::string_view text) {
  // As if bundled, so that a "script" opens no file.
  Source source{
      .name = "scenarios/recipes/fuzzed.json", .text = std::string{text}, .origin = Origin::Bundled};
  const std::optional<Scenario> scenario = read_if_sound(source);
  if (!scenario) return;
  const std::string written = scenario_json(*scenario);
  require(scenario_json(parse_scenario(written)) == written, "it does not read back the same:\n" + written);
  if (!is_small(*scenario)) return;
  const Judgement judgement = verify(Program{*scenario}, kBrief);
  for (const Failure& failure : judgement.failures)
    require(failure.kind != Failure::Kind::Guarantee, failure.message);
  source.text = update_expectations(source, kBrief).text;
  require(update_expectations(source, kBrief).steps == 0, "one update was not enough:\n" + source.text);
}

}  // namespace
}  // namespace zksim

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  zksim::try_text({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
