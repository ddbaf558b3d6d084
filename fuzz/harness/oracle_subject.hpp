// The oracle as a Subject: the stepper on the reference model.
#pragma once

#include <memory>

#include "fuzz/harness/stepper.hpp"

namespace oracle {
class Witness;
}

namespace zvfuzz {

class OracleMachine;

// The model's arena serves one of these in a thread at a time, from `start` until the next one starts.
class OracleSubject final : public Stepper {
 public:
  OracleSubject();
  ~OracleSubject() override;

  [[nodiscard]] Capabilities capabilities() const override;
  void start(std::span<const Statement> statements) override;
  void report_roots(HeapReport& report) override;
  void report_live_blocks(HeapReport& report) override;
  // A block's address is that of the oracle::Counted inside it.
  BlockFacts describe(Cell block, HeapReport& report) override;

  // Whether a sort has met values that PHP does not order totally.
  [[nodiscard]] bool order_is_open() const;
  // How many destructors have had their turn chosen by a collection or a shutdown.
  [[nodiscard]] std::size_t scheduled_destructors() const;
  // Takes effect at the next `start`.
  void set_witness(oracle::Witness* witness);
  [[nodiscard]] OracleMachine& machine() const { return *model_; }

 private:
  explicit OracleSubject(std::unique_ptr<OracleMachine> model);

  std::unique_ptr<OracleMachine> model_;
};

}  // namespace zvfuzz
