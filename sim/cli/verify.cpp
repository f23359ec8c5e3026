#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ostream>
#include <thread>

#include "sim/check/update.h"
#include "sim/cli/batch.h"
#include "sim/cli/command.h"
#include "sim/cli/playing.h"
#include "sim/platform/environment.h"
#include "sim/platform/file.h"
#include "sim/platform/text.h"
#include "sim/report/junit.h"
#include "sim/scenario/reader.h"

namespace zksim {
namespace {

using Result = FileReport::Result;

constexpr auto kMarks = words("ok   ", "FAIL ", "BAD  ", "LIMIT");
constexpr auto kMarkColours = words("32", "1;31", "1;31", "1;33");

std::string summary(const std::vector<FileReport>& files) {
  std::string line;
  for (const Result result : {Result::Passed, Result::Failed, Result::BadInput, Result::Limit}) {
    const auto count = std::count_if(files.begin(), files.end(),
                                     [&](const FileReport& file) { return file.result == result; });
    if (count > 0 || result <= Result::Failed)
      line += fmt::format("{}{} {}", line.empty() ? "" : ", ", count, word(result));
  }
  return line;
}

class VerifyCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {
        {.name = "PATH",
         .target = &paths_,
         .help = "Scenarios, folders of them, bundled names, or - for standard input",
         .required = true},
        {.name = "--junit", .target = &junit_, .help = "Also write a JUnit XML report", .value = "FILE"},
        {.name = "--update",
         .target = &update_,
         .help = "Write the run's outcomes into the files as their expectations"},
        {.name = "--quiet", .target = &quiet_, .help = "Do not list the files that pass"},
        {.name = "--jobs",
         .target = &jobs_,
         .help = "How many files to play at once (default: one a core)",
         .value = "N",
         .least = 1,
         .most = 1024},
        playing_.limit_option(),
    };
  }

  Exit run(const Context& context) override {
    const std::vector<BatchItem> items = find_scenarios(paths_);
    files_.resize(items.size());
    new_texts_.resize(items.size());
    ProgressLine progress;
    Exit status = Exit::Holds;
    const auto tell = [&](std::size_t i) {
      save(i);
      progress.clear();
      print(files_[i], context);
      status = worse(status, static_cast<Exit>(files_[i].result));
      if (i + 1 < items.size())
        progress.show(fmt::format("{}/{} {}", i + 1, items.size(), printable(items[i + 1].name)));
    };
    const auto jobs = static_cast<std::size_t>(jobs_.value_or(std::thread::hardware_concurrency()));
    in_parallel(
        items.size(), jobs, [&](std::size_t i) { examine(items[i], i); }, tell);
    context.out << summary(files_) << '\n';
    if (!junit_.empty()) replace_file(junit_, junit_xml(files_));
    return status;
  }

 private:
  void examine(const BatchItem& item, std::size_t i) {
    const auto start = std::chrono::steady_clock::now();
    try {
      files_[i] = item.problem ? report_on(item.name, *item.problem) : play(item, new_texts_[i]);
    } catch (const BadInput& error) {
      files_[i] = report_on(item.name, error);
    } catch (const std::bad_alloc&) {
      files_[i] = report_on(item.name, BadInput{std::string{kOutOfMemory}});
      files_[i].result = Result::Limit;
    } catch (const std::exception& error) {
      files_[i] = report_on(item.name, BadInput{error.what()});
    }
    files_[i].seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  FileReport play(const BatchItem& item, std::string& new_text) const {
    Source source = item.bundled ? open_bundled(item.name) : open_source(item.name);
    if (update_ && source.origin != Origin::File)
      throw BadInput{source.name, {}, "--update needs a file to write to"};
    Update update = update_ ? update_expectations(source, playing_.limits()) : Update{};
    if (update.steps > 0) source.text = update.text;
    Scenario scenario = read_scenario(source);
    std::string{}.swap(source.text);  // a large file's room is better spent on its run
    const Program program{std::move(scenario)};
    FileReport report = report_on(program.scenario(), verify(program, playing_.limits()));
    report.updated_steps = update.steps;
    new_text = std::move(update.text);
    return report;
  }

  void save(std::size_t i) {
    const std::string text = std::move(new_texts_[i]);
    try {
      if (files_[i].updated_steps > 0) replace_file(files_[i].file, text);
    } catch (const BadInput& error) {
      files_[i] = report_on(files_[i].file, error);
    }
  }

  void print(const FileReport& file, const Context& context) const {
    if (quiet_ && file.result == Result::Passed && file.updated_steps == 0) return;
    const auto result = static_cast<std::size_t>(file.result);
    std::string line = context.colour ? fmt::format("\x1b[{}m{}\x1b[0m", kMarkColours[result], kMarks[result])
                                      : std::string{kMarks[result]};
    line += " " + printable(file.file);
    if (file.result == Result::Passed) line += fmt::format(" ({})", file.checked);
    if (file.updated_steps > 0)
      line += fmt::format(", {} step{} updated", file.updated_steps, file.updated_steps == 1 ? "" : "s");
    context.out << line << '\n';
    if (in_github_) context.out << github_annotations(file);
    if (file.result != Result::BadInput) context.out << problem_lines(file);
    context.out.flush();
    if (file.result == Result::BadInput) to_standard_error(problem_lines(file));
  }

  std::vector<std::string> paths_;
  std::string junit_;
  bool update_ = false;
  bool quiet_ = false;
  std::optional<std::int64_t> jobs_;
  Playing playing_;
  bool in_github_ = environment("GITHUB_ACTIONS") == "true";
  std::vector<FileReport> files_;
  std::vector<std::string> new_texts_;
};

const Registered<VerifyCommand> registered_verify{
    "verify", "Check scenarios' expectations and properties, and ZooKeeper's guarantees"};

}  // namespace
}  // namespace zksim
