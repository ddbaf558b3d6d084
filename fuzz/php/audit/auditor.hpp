// The checker for an extension: it runs an input, audits its calls, and then asks what they left behind.
#pragma once

#include "fuzz/harness/runner.hpp"
#include "fuzz/php/audit/call_watch.hpp"
#include "fuzz/php/calls/deaths.hpp"
#include "fuzz/php/calls/history.hpp"
#include "fuzz/php/calls/keepers.hpp"
#include "fuzz/php/calls/origins.hpp"

namespace zvfuzz::calls {

class Auditor final : public Checker, private Witness {
 public:
  // At most one. `features` is for libFuzzer.
  Auditor(Reflection& reflection, Requests& requests, CallTable table, std::span<std::uint8_t> features);

  RunResult run(std::span<const Statement> statements, RunListener* listener) override;
  void watch_heap(HeapWatcher* watcher) override;
  [[nodiscard]] bool keeps_state() const override { return true; }
  [[nodiscard]] bool explains(const Finding& earlier, const Finding& later) const override;

 private:
  void prepare_process();
  // Whether the input has allocated far more than most do.
  bool is_outsized();
  // False if the input cannot go on.
  bool run_statements(std::span<const Statement> statements);
  bool step(const Statement& statement);
  void tear_down(bool must_end_request);
  void end_request();
  void look_for_persistent_leak(std::span<const Statement> statements);
  template <class Body>
  bool survives(Body body);
  // Names the function, the statement and the places in the source.
  [[nodiscard]] Finding complete(Finding finding) const;
  [[nodiscard]] const Keepers::Keeper* keeper_behind(const Finding& finding) const;
  [[nodiscard]] Finding blame(const Callee& callee, Finding finding) const;

  void dying_of(const Death& death) override;
  [[noreturn]] void give_up() override;
  void aborting() override;

  Reflection& reflection_;
  Requests& requests_;
  CallWatch calls_;
  Survivors survivors_;
  // These only in a replay.
  std::optional<Origins> origins_;
  std::optional<Borrows> borrows_;
  std::optional<Keepers> keepers_;
  History history_;
  bool is_prepared_ = false;
  bool has_seen_fatal_ = false;
  bool has_told_ = false;
  std::size_t inputs_ = 0;
  std::size_t spent_in_all_ = 0;

  RunListener* listener_ = nullptr;
  RunResult result_;
  std::size_t index_ = 0;
  std::uint64_t first_request_ = 0;
  std::optional<Finding> leak_;
  // A store that is meant to grow would have each input pay for reading the heap, so its callee is left alone
  // for longer after each false suspicion.
  struct Trust {
    std::size_t inputs = 0;
    std::size_t false_suspicions = 0;
  };
  std::vector<Trust> trust_{reflection_.catalogue.callees.size()};
};

}  // namespace zvfuzz::calls
