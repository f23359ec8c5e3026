#include "sim/check/judge.h"
#include "sim/platform/text.h"
#include "sim/sandbox/console/completion.h"
#include "sim/sandbox/console/console.h"
#include "sim/sandbox/rewrite.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"
#include "tests/fuzz/require.h"

// Any lines are done or refused, what they print is plain text, and the session saves as a file that
// verifies.
namespace zksim {
namespace {

constexpr std::size_t kMostRecords = 20'000;

/// Thrown through the console, to leave a session that has become slow.
struct TooLong {};

bool play_briefly(History& history, std::uint64_t actions) {
  while (actions-- > 0 && history.play(1)) {
    if (history.records().size() > kMostRecords) throw TooLong{};
  }
  return !history.ending();
}

void try_session(std::string_view input) {
  Scenario world = empty_world();
  world.servers = input.size() % 2 == 0 ? 1 : 3;
  world.release = input.size() % 3 == 0 ? Release::V3_8_0 : Release::V3_9_5;
  Sandbox sandbox{world, {}, play_briefly};
  Console console{sandbox, Language::English};
  for (const std::string_view line : split_lines(input)) {
    sandbox.play();
    const History& history = *sandbox.history();
    static_cast<void>(
        complete(line, history.program(), history.state().world, console.client()).common_prefix());
    // Each leading space goes a few records back, as the window's playhead can.
    const std::size_t back =
        std::min(line.find_first_not_of(' '), line.size()) * 3 % history.records().size();
    for (const ConsoleLine& printed : console.execute(line, history.records().size() - 1 - back).lines) {
      const std::string_view text =
          std::string_view{printed.text.plain}.substr(printed.text.plain.starts_with('\t') ? 1 : 0);
      require(printable(text) == text, "not printable: " + printable(text));
    }
  }
  sandbox.play();
  const std::string saved = scenario_json(with_expectations(sandbox.scenario()));
  require(verify(Program{parse_scenario(saved)}).holds(), "does not verify:\n" + saved);
}

}  // namespace
}  // namespace zksim

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    zksim::try_session({reinterpret_cast<const char*>(bytes), size});
  } catch (const zksim::TooLong&) {
    return 0;
  }
  return 0;
}
