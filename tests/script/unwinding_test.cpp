// Lua leaves a function by longjmp, which would leak whatever the function owns.
#include <malloc.h>

#include "tests/script/scripted.h"

namespace zksim {
namespace {

/// What a run leaves allocated. AddressSanitizer keeps no such count, and reports the leak itself.
std::size_t bytes_lost(const std::string& scenario, Ending::Kind ending) {
  const auto held_after_run = [&] {
    CHECK(Lab{scenario}.ending().kind == ending);
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  };
  const std::size_t before = held_after_run();  // the first run also fills what is static
  return std::max(held_after_run(), before) - before;
}

constexpr std::size_t kNoise = 100'000;  // malloc's own caches

TEST_CASE("an error that a script catches leaves nothing behind") {
  const std::string failing =
      GENERATE("zk.publish('v', {long, main})", "same({long, main}, 1)", "zk.getData(long)",
               "zk.multi(parts)", "zk.create('/n', '', long)", "return zk[{}]", "return zk[long]");
  INFO(failing);
  const std::string lua = R"(
    local long, parts = ('x'):rep(2000), {}
    for i = 1, 50 do parts[i] = {'delete', '/n'} end
    parts[51] = {'delete', 7}
    function main()
      for _ = 1, 600 do assert(not pcall(function() )" +
                          failing + R"( end)) end
    end)";
  CHECK(bytes_lost(scripted(lua), Ending::Kind::Finished) < kNoise);
}

TEST_CASE("running out of memory in the middle of zksim's own functions leaves nothing behind") {
  const std::string growing = GENERATE("pairs(wide)", "tostring(long)");
  INFO(growing);
  const std::string lua = R"(
    local wide, long, kept = {}, {('x'):rep(300000)}, {}
    for i = 1, 20000 do wide[i] = i end
    for i = 1, 100 do kept[i] = true end
    function main()
      for i = 1, 30 do kept[i] = ('y'):rep(1000000) zk.sync('/') end
      for i = 31, 100 do kept[i] = )" +
                          growing + R"( zk.sync('/') end
    end)";
  CHECK(bytes_lost(scripted(lua), Ending::Kind::Limit) < kNoise);
  CHECK_THAT(Lab{scripted(lua)}.ending().message, Catch::Contains("memory"));
}

}  // namespace
}  // namespace zksim
