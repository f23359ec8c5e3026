#pragma once

#include "sim/model/model.h"
#include "sim/program/state.h"

// The program's parts, as they call each other.
namespace zksim {

/// What one action of a program works with.
struct Run final : private Arranger {
  Run(const Program& of, State& in, Sink& sink)
      : program{of}, state{in}, sim{of.setup(), of.pool(), in.world, sink} {
    if (sink.arranger != nullptr || !of.orders().empty()) sim.arranger = this;
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const Program& program;
  State& state;
  Sim sim;

 private:
  /// The schedule's next order applies if it fits. A driver that picks orders has the last word.
  Permutation arrange(OpenOrder order) override;
};

// strands.cpp: which step comes next.
/// For a strand that is Ready.
[[nodiscard]] StepId next_step(const Program& program, const Strand& strand);
/// With `own_events` its next step, an expire, keeps them (X2).
void advance_strand(Run& run, StrandId id, bool own_events = false);
/// Whether a lane is about to start an expire that leaves open what becomes of the session's own events.
[[nodiscard]] bool starts_open_expiry(const Program& program, const Strand& strand);
void settle(Run& run);
[[nodiscard]] StrandId spawn_lane(Run& run, LaneId lane, StrandId parent);
/// A job or lane that the strand started is over, or no longer waited for.
void release(Run& run, StrandId id);
void inject_fault(Run& run, const Fault& fault);

// threads.cpp: given a thread's last result, what is its next call?
/// A call, a close or a connect.
void perform_call(Run& run, ThreadId thread, const Call& call);
void finish_job(Run& run, ClientId client);
void add_job(Run& run, ClientId client, const Job& job);
void run_application(Run& run, ClientId client);
void run_event_thread(Run& run, HandleId handle);
/// The client is paused or dead, so no strand waits for its jobs.
void abandon_jobs(Run& run, ClientId client);
[[nodiscard]] bool application_is_quiet(const State& state, ClientId client);

}  // namespace zksim
