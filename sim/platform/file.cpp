#include "sim/platform/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <random>
#include <system_error>

#include "sim/platform/mistake.h"

namespace zksim {
namespace {

/// An open file. `name` is what messages call it, and `verb` what could not be done.
class OpenFile {
 public:
  OpenFile(int descriptor, const std::string& name, std::string_view verb)
      : descriptor_{descriptor}, name_{name}, verb_{verb} {
    require(descriptor >= 0);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  void require(bool succeeded) const {
    if (succeeded) return;
    const std::string cause = std::generic_category().message(errno);
    throw BadInput{name_, {}, fmt::format("cannot {}: {}", verb_, cause)};
  }

  [[nodiscard]] std::string read_all() const {
    std::string text;
    struct stat status {};
    require(fstat(descriptor_, &status) == 0);
    text.reserve(within_limit(static_cast<std::size_t>(status.st_size)));
    std::array<char, 1U << 14U> chunk{};
    while (const ssize_t count = read(descriptor_, chunk.data(), chunk.size())) {
      require(count > 0);
      within_limit(text.size() + static_cast<std::size_t>(count));
      text.append(chunk.data(), static_cast<std::size_t>(count));
    }
    return text;
  }

  void write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
      require(count >= 0);
      bytes.remove_prefix(static_cast<std::size_t>(count));
    }
  }

 private:
  std::size_t within_limit(std::size_t bytes) const {
    if (bytes <= kMaxFileBytes) return bytes;
    throw BadInput{name_, {}, fmt::format("larger than the limit of {} MiB", kMaxFileBytes >> 20U)};
  }

  int descriptor_;
  const std::string& name_;
  std::string_view verb_;
};

/// A file that is gone again unless it has been renamed. Ctrl-C waits for that, and so leaves no litter.
class ScratchName {
 public:
  explicit ScratchName(const std::filesystem::path& beside)
      : path_{beside.parent_path() / fmt::format(".zksim-{:08x}.tmp", std::random_device{}())} {
    sigset_t held{};
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &held_before_);
  }
  ScratchName(const ScratchName&) = delete;
  ScratchName& operator=(const ScratchName&) = delete;
  ~ScratchName() {
    unlink(c_str());
    pthread_sigmask(SIG_SETMASK, &held_before_, nullptr);
  }

  [[nodiscard]] const char* c_str() const { return path_.c_str(); }

 private:
  std::filesystem::path path_;
  sigset_t held_before_{};
};

}  // namespace

std::string read_file(const std::string& path) {
  return OpenFile{open(path.c_str(), O_RDONLY | O_CLOEXEC), path, "read"}.read_all();
}

std::string read_standard_input() { return OpenFile{dup(STDIN_FILENO), "<stdin>", "read"}.read_all(); }

void replace_file(const std::string& path, std::string_view bytes) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists) {
    // Opening it refuses a read-only file, which a rename would not. A device or a pipe is written as it is.
    const OpenFile present{open(path.c_str(), O_WRONLY | O_CLOEXEC), path, "write"};
    if (!S_ISREG(old.st_mode)) return present.write_all(bytes);
  }
  std::error_code ignored;
  const auto target = exists ? std::filesystem::canonical(path, ignored) : std::filesystem::path{path};
  const ScratchName scratch{target};
  const OpenFile file{open(scratch.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path, "write"};
  if (exists) file.require(fchmod(file.descriptor(), old.st_mode & 0777U) == 0);
  file.write_all(bytes);
  file.require(fsync(file.descriptor()) == 0 && rename(scratch.c_str(), target.c_str()) == 0);
}

}  // namespace zksim
