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

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& name, std::string_view verb, int error) {
  throw BadInput{name, {}, fmt::format("cannot {}: {}", verb, std::generic_category().message(error))};
}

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
    if (!succeeded) refuse(name_, verb_, errno);
  }

  [[nodiscard]] struct stat status() const {
    struct stat found {};
    require(fstat(descriptor_, &found) == 0);
    return found;
  }

  [[nodiscard]] std::string read_all() const {
    std::string text;
    const auto size = static_cast<std::size_t>(status().st_size);
    require_within_file_limit(name_, size);
    text.reserve(size);
    std::array<char, 1U << 14U> chunk{};
    while (const ssize_t count = read(descriptor_, chunk.data(), chunk.size())) {
      require(count > 0);
      require_within_file_limit(name_, text.size() + static_cast<std::size_t>(count));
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
  int descriptor_;
  const std::string& name_;
  std::string_view verb_;
};

/// A file that is gone again unless it has been renamed. Ctrl-C waits for that, and so leaves no litter.
class ScratchName {
 public:
  explicit ScratchName(const fs::path& beside)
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
  fs::path path_;
  sigset_t held_before_{};
};

/// Where a chain of links ends, even if nothing is there yet.
fs::path link_target(fs::path path) {
  std::error_code error;
  while (fs::is_symlink(path, error)) path = path.parent_path() / fs::read_symlink(path, error);
  return path;
}

/// The status of what is at the path, if anything is. A read-only file is refused, as a rename would not do.
std::optional<struct stat> writable_status(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT) return std::nullopt;
    refuse(path, "write", errno);
  }
  if (S_ISDIR(status.st_mode)) refuse(path, "write", EISDIR);
  if (access(path.c_str(), W_OK) != 0) refuse(path, "write", errno);
  return status;
}

/// A new file that can take the place of `path` in one step.
class Replacement {
 public:
  Replacement(const std::string& path, const std::optional<struct stat>& old)
      : target_{link_target(path)},
        file_{open(scratch_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path, "write"} {
    if (!old) return;
    // Only a member may give a file to a group, so an owner outside it leaves the file in a group of their
    // own.
    if (fchown(file_.descriptor(), old->st_uid, old->st_gid) != 0 && old->st_uid != file_.status().st_uid)
      throw BadInput{path, {}, "cannot write: it belongs to another user, who would lose it"};
    file_.require(fchmod(file_.descriptor(), old->st_mode & 0777U) == 0);
  }

  void write(std::string_view bytes) const {
    file_.write_all(bytes);
    file_.require(fsync(file_.descriptor()) == 0);
  }
  void commit() const { file_.require(rename(scratch_.c_str(), target_.c_str()) == 0); }

 private:
  fs::path target_;
  ScratchName scratch_{target_};
  OpenFile file_;
};

}  // namespace

void require_within_file_limit(const std::string& name, std::size_t bytes) {
  if (bytes > kMaxFileBytes)
    throw BadInput{name, {}, fmt::format("larger than the limit of {} MiB", kMaxFileBytes >> 20U)};
}

std::string read_file(const std::string& path) {
  return OpenFile{open(path.c_str(), O_RDONLY | O_CLOEXEC), path, "read"}.read_all();
}

std::string read_standard_input() { return OpenFile{dup(STDIN_FILENO), "<stdin>", "read"}.read_all(); }

void replace_file(const std::string& path, std::string_view bytes, std::optional<std::string_view> as_read) {
  const std::optional<struct stat> old = writable_status(path);
  const bool is_device_or_pipe = old && !S_ISREG(old->st_mode);
  if (is_device_or_pipe)
    return OpenFile{open(path.c_str(), O_WRONLY | O_CLOEXEC), path, "write"}.write_all(bytes);
  const Replacement replacement{path, old};
  replacement.write(bytes);
  if (as_read && (!old || read_file(path) != *as_read))
    throw BadInput{path, {}, "has changed since it was read, and is left as it is now"};
  replacement.commit();
}

void require_writable(const std::string& path) {
  const std::optional<struct stat> old = writable_status(path);
  if (!old || S_ISREG(old->st_mode)) const Replacement trial{path, old};
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

bool is_plain_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

}  // namespace zksim
