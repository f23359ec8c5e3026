#include <cerrno>
#include <iostream>
#include <new>
#include <system_error>

#include "sim/cli/command.h"

namespace zksim {
namespace {

Exit run_and_report(int argc, const char* const* argv) {
  try {
    const Exit status = CommandLine{}.run(argc, argv, std::cout);
    std::cout.flush();
    return status;
  } catch (const BadInput& error) {
    for (const Mistake& mistake : error.mistakes()) print_mistake(mistake);
  } catch (const std::bad_alloc&) {
    print_mistake({.message = std::string{kOutOfMemory}});
    return Exit::Limit;
  } catch (const std::ios_base::failure&) {
    print_mistake({.message = "cannot write the output: " + std::generic_category().message(errno)});
  } catch (const std::exception& error) {
    print_mistake({.message = error.what()});
  }
  return Exit::BadInput;
}

}  // namespace
}  // namespace zksim

int main(int argc, char** argv) {
  zksim::handle_signals();
  std::ios::sync_with_stdio(false);
  std::cout.exceptions(std::ios::badbit);
  const zksim::Exit status = zksim::run_and_report(argc, argv);
  std::cout.exceptions({});
  return static_cast<int>(status);
}
