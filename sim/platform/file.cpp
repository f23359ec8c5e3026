#include "sim/platform/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <system_error>

#include "sim/platform/mistake.h"
#include "sim/platform/process.h"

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

/// The name of a temporary file, which is removed at the end unless it has been renamed. Signals are blocked
/// meanwhile, so that Ctrl-C cannot leave the file behind.
class TemporaryPath {
 public:
  explicit TemporaryPath(const fs::path& beside)
      : path_{beside.parent_path() / fmt::format(".zksim-{:08x}.tmp", std::random_device{}())} {
    sigset_t held{};
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &held_before_);
  }
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath() {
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
  while (is_link(path)) path = path.parent_path() / fs::read_symlink(path, error);
  return path;
}

/// The status of what is at the path, if anything is. A read-only file is refused here, since a rename would
/// replace it.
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
        file_{open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path, "write"} {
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
  void commit() const { file_.require(rename(temporary_.c_str(), target_.c_str()) == 0); }

 private:
  fs::path target_;
  TemporaryPath temporary_{target_};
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

std::optional<std::string> read_start(const std::string& path, std::size_t most) {
  std::ifstream file{path, std::ios::binary};
  if (!file) return std::nullopt;
  std::string bytes(most, '\0');
  bytes.resize(static_cast<std::size_t>(file.read(bytes.data(), std::ssize(bytes)).gcount()));
  return bytes;
}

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

FileType file_type(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0)
    return errno == ENOENT || errno == ENOTDIR ? FileType::Missing : FileType::Inaccessible;
  return S_ISREG(status.st_mode)   ? FileType::Plain
         : S_ISDIR(status.st_mode) ? FileType::Folder
                                   : FileType::Special;
}

bool path_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_link(const std::string& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

bool is_inside(const std::string& file, const std::string& folder) {
  std::error_code ignored;  // it leaves a path empty
  const fs::path way =
      fs::weakly_canonical(fs::absolute(file, ignored), ignored).lexically_relative(real_path(folder));
  return !way.empty() && *way.begin() != "..";
}

std::string absolute_path(const std::string& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal();
}

std::string real_path(const std::string& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored);
}

std::vector<std::string> list_folder(const std::string& folder, std::error_code& error) {
  std::vector<std::string> paths;
  for (fs::directory_iterator at{folder, error}; !error && at != fs::directory_iterator{};
       at.increment(error)) {
    if (!at->path().filename().string().starts_with('.')) paths.push_back(at->path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string modification_stamp(const std::string& path) {
  std::error_code ignored;  // a missing file has a stamp too
  return fmt::format("{} {}", fs::last_write_time(path, ignored).time_since_epoch().count(),
                     fs::file_size(path, ignored));
}

std::string user_file(std::string_view name) {
  const std::string_view folder = environment("XDG_CONFIG_HOME");
  if (folder.starts_with('/')) return fmt::format("{}/zksim/{}", folder, name);
  const std::string_view home = environment("HOME");
  return home.empty() ? "" : fmt::format("{}/.config/zksim/{}", home, name);
}

void write_user_file(const std::string& path, std::string_view bytes) {
  std::error_code ignored;  // writing the file tells what is wrong
  fs::create_directories(fs::path{path}.parent_path(), ignored);
  replace_file(path, bytes);
}

}  // namespace zksim
