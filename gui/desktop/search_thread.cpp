#include <atomic>
#include <chrono>
#include <future>
#include <mutex>

#include "gui/app/search.h"

namespace zksim::gui {
namespace {

/// A search on a thread of its own.
class SearchThread : public BackgroundSearch {
 public:
  explicit SearchThread(const SearchRequest& request) {
    ExploreOptions options = request.options();
    options.cancel = &cancelled_;
    options.progress = [this](const ExploreProgress& counts) {
      const std::scoped_lock lock{mutex_};
      progress_ = counts;
    };
    running_ = std::async(std::launch::async, search_and_report, request, options);
  }
  ~SearchThread() override { cancelled_ = true; }

  void cancel() override { cancelled_ = true; }

  [[nodiscard]] ExploreProgress progress() const override {
    const std::scoped_lock lock{mutex_};
    return progress_;
  }

  std::optional<SearchReport> collect() override {
    if (running_.wait_for(std::chrono::seconds{0}) != std::future_status::ready) return std::nullopt;
    return running_.get();
  }

 private:
  std::atomic<bool> cancelled_ = false;
  mutable std::mutex mutex_;
  ExploreProgress progress_;
  std::future<SearchReport> running_;  // last, so that the thread has ended before the rest goes
};

}  // namespace

std::unique_ptr<BackgroundSearch> start_search(const SearchRequest& request) {
  return std::make_unique<SearchThread>(request);
}

}  // namespace zksim::gui
