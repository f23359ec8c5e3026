#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/explain/chart/timeline.h"

// Gives each record its position along the chart. A record goes as far left as it can: not before the record
// before it, a gap after an earlier time, and clear of the last label in its own row.
namespace zksim {
namespace {

constexpr double kMargin = 16;
constexpr double kStepGap = 16;
constexpr double kStepLabel = 54;
constexpr double kServerGap = 12;  // shows the order of requests that arrive together

constexpr std::uint32_t kBurstFrom = 24;  // a burst has more moments than this in a row, all of folded groups
constexpr double kBurstWidth = 720;
constexpr Millis kIdleFrom = 300;
constexpr double kIdleWidth = 76;
constexpr double kIdleMargin = 12;

/// How far right a row of labels is filled. A folded group acts as one, so its members do not wait for each
/// other.
class LabelRow {
 public:
  [[nodiscard]] double free_from(bool folded, std::uint64_t instant) {
    if (!folded || instant != instant_) settled_ = taken_;
    instant_ = instant;
    return settled_;
  }
  void take(double until) { taken_ = std::max(taken_, until); }

 private:
  double settled_ = 0;
  double taken_ = 0;
  std::uint64_t instant_ = 0;
};

struct ActorLabelRows {
  LabelRow outer;  // away from the servers: requests and notes
  LabelRow inner;  // replies and notifications
  LabelRow thread;
  double box_end = 0;
  double arrived = 0;  // where the latest packet arrived
};

class Axis {
 public:
  explicit Axis(Timeline& timeline)
      : timeline_{timeline},
        actors_(timeline.actors.size()),
        arrivals_(timeline.servers.size()),
        notes_(timeline.servers.size()) {}

  void lay() {
    const std::size_t count = timeline_.records.size();
    timeline_.positions.assign(count, 0);
    placed_ = timeline_.first_drawn;
    for (std::size_t record = placed_; record < count; ++record) {
      const Role role = role_of(timeline_.event(record));
      if (role != Role::None || record + 1 == count) place(record, role);
    }
    timeline_.length = std::max(x_ + kTimeLabel, labels_end_ + kMargin);
  }

 private:
  void place(std::size_t record, Role role) {
    const double before = x_;
    const Millis time = timeline_.records[record].time;
    const bool new_moment = timeline_.moments.empty() || time != time_;
    if (record >= burst_end_) look_for_burst(record);
    if (new_moment && !timeline_.moments.empty()) pass_time(record, time - time_);
    const double after_gap = x_;
    if (new_moment) timeline_.moments.push_back(mark(record, x_, x_));
    make_room(record, role);
    if (new_moment) timeline_.moments.back() = mark(record, x_, x_);
    for (; placed_ <= record; ++placed_) {
      const Record& earlier = timeline_.records[placed_];
      const bool together = earlier.action == timeline_.records[record].action;
      timeline_.positions[placed_] = together ? x_ : between(before, after_gap, earlier.time, time);
    }
    time_ = time;
  }

  void look_for_burst(std::size_t record) {
    burst_ = 0;
    Millis time = time_;
    for (burst_end_ = record; burst_end_ < timeline_.records.size(); ++burst_end_) {
      const Record& ahead = timeline_.records[burst_end_];
      const Role role = role_of(ahead.event);
      if (role == Role::None) continue;
      if (role == Role::Step || !is_folded(ahead.event)) break;
      if (std::exchange(time, ahead.time) != ahead.time) ++burst_;
    }
  }

  /// Interpolates for a record with no mark of its own, so that the playhead still moves through idle time.
  [[nodiscard]] double between(double left, double right, Millis at, Millis now) const {
    if (now <= time_) return left;
    return left + (right - left) * static_cast<double>(std::clamp(at, time_, now) - time_) /
                      static_cast<double>(now - time_);
  }

  void pass_time(std::size_t record, Millis passed) {
    ++instant_;
    if (in_burst() && passed < kIdleFrom) {
      x_ += kBurstWidth / burst_;
      return;
    }
    x_ = std::max(x_, boxes_end_);
    if (passed < kIdleFrom) {
      x_ += 32 + 12 * std::log2(1 + static_cast<double>(std::max<Millis>(passed, 0)));
      return;
    }
    x_ = std::max(x_, labels_end_ - kIdleMargin) + kIdleMargin;
    Mark gap = mark(placed_ - 1, x_, x_ + kIdleWidth);
    gap.last = static_cast<std::uint32_t>(record);
    gap.count = running_callbacks_;
    timeline_.gaps.push_back(gap);
    x_ = gap.to + kIdleMargin;
  }

  void make_room(std::size_t record, Role role) {
    const Event& event = timeline_.event(record);
    if (role == Role::Step) return start_step(record);
    if (role == Role::ServerNote) return note_at_server(event);
    if (role == Role::AtServer && event.kind == EventKind::RequestReceived) return arrive(event);
    if (!event.client) return;
    ActorLabelRows& rows = actors_[timeline_.actor_of[event.client]];
    if (role == Role::Departure || role == Role::ClientNote) {
      wait_for(rows.inner, event);
      label(rows.outer, event, 0);
    } else if (role == Role::Arrival) {
      receive(rows, event);
    } else if (role == Role::Callback) {
      label(rows.thread, event, 4);
      rows.box_end = labelled_to_;
      ++running_callbacks_;
    } else if (role == Role::CallbackEnd) {
      // A box is as wide as its label, however short the callback, and later marks must clear it.
      boxes_end_ = std::max(boxes_end_, rows.box_end);
      rows.thread.take(x_ + 4);
      running_callbacks_ -= running_callbacks_ > 0 ? 1 : 0;
    }
  }

  /// The second of two packets that come together is labelled on the outer side, and so need not wait.
  void receive(ActorLabelRows& rows, const Event& event) {
    const double close_behind = std::max(x_, rows.arrived + kServerGap);
    if (!is_folded(event) && rows.inner.free_from(false, instant_) > close_behind &&
        rows.arrived >= timeline_.moments.back().from &&
        rows.outer.free_from(false, instant_) <= close_behind + kServerGap) {
      x_ = close_behind;
      rows.outer.take(x_ + kServerGap + room_for(event, *timeline_.program, false));
      labels_end_ = std::max(labels_end_, rows.outer.free_from(false, instant_));
    } else {
      label(rows.inner, event, 0);
    }
    rows.arrived = x_;
    rows.thread.take(x_ + kHandoff);
  }

  void start_step(std::size_t record) {
    if ((*timeline_.program)[timeline_.event(record).step()].parent) return;
    ++instant_;
    x_ = std::max(
        {x_, labels_end_ + 3, timeline_.steps.empty() ? 0 : timeline_.steps.back().from + kStepLabel});
    timeline_.steps.push_back(mark(record, x_, x_));
    x_ += timeline_.event(record).op == Op::Wait ? kStepLabel - kIdleMargin : kStepGap;
  }

  /// A server's note has its label left of its symbol, clear of the arrows that the event sets off.
  void note_at_server(const Event& event) {
    LabelRow& room = notes_[event.server.index];
    const double taken = std::max(room.free_from(is_folded(event), instant_), kMargin);
    x_ = std::max(x_, taken + room_for(event, *timeline_.program, is_folded(event)));
    room.take(x_);
  }

  void arrive(const Event& event) {
    wait_for(arrivals_[event.server.index], event);
    arrivals_[event.server.index].take(x_ + kServerGap);
  }

  void label(LabelRow& room, const Event& event, double spare) {
    wait_for(room, event);
    labelled_to_ = x_ + room_for(event, *timeline_.program, is_folded(event));
    room.take(labelled_to_ + spare);
    labels_end_ = std::max(labels_end_, labelled_to_);
  }

  void wait_for(LabelRow& room, const Event& event) {
    if (!in_burst()) x_ = std::max(x_, room.free_from(is_folded(event), instant_));
  }

  /// Whether a folded group is busy at many moments in a row, as in a mass reconnect. That is drawn as one
  /// dense block.
  [[nodiscard]] bool in_burst() const { return burst_ > kBurstFrom; }

  [[nodiscard]] bool is_folded(const Event& event) const {
    return event.client && timeline_.actor(event.client).clients.count > 1;
  }

  static Mark mark(std::size_t record, double from, double to) {
    const auto index = static_cast<std::uint32_t>(record);
    return {.from = from, .to = to, .reach = to, .first = index, .last = index};
  }

  Timeline& timeline_;
  std::vector<ActorLabelRows> actors_;
  std::vector<LabelRow> arrivals_;  // by server
  std::vector<LabelRow> notes_;     // by server
  std::size_t placed_ = 0;
  double x_ = kMargin / 2;
  double labelled_to_ = 0;
  double labels_end_ = 0;
  double boxes_end_ = 0;
  Millis time_ = 0;
  std::uint64_t instant_ = 1;  // counts moments and steps
  std::uint32_t running_callbacks_ = 0;
  std::uint32_t burst_ = 0;  // how many moments, up to `burst_end_`, have only folded groups' events
  std::size_t burst_end_ = 0;
};

}  // namespace

void lay_axis(Timeline& timeline) { Axis{timeline}.lay(); }

}  // namespace zksim
