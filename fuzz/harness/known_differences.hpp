// How the runner learns where a subject is known to depart from the oracle.
#pragma once

#include <string_view>

#include "fuzz/harness/finding.hpp"

namespace zvfuzz {

class OracleSubject;

// Each question is about the statement, or the teardown, that the oracle has just run. An answer names a
// difference, or is empty.
class KnownDifferences {
 public:
  // Before the oracle starts an input.
  virtual void follow(OracleSubject& oracle) = 0;
  // Before each statement, and the teardown.
  virtual void next_statement() = 0;
  // The subject may run the scripts of this statement in another order than the oracle did.
  virtual void scripts_run_in_any_order() = 0;
  // An audit has shown that neither machine has any.
  virtual void saw_no_garbage() = 0;

  // One that would corrupt or kill the subject, which must therefore not run this.
  [[nodiscard]] virtual std::string_view fatal() const = 0;
  // Whether one may show now. The audit then runs at once, before the difference can spread to other values.
  [[nodiscard]] virtual bool may_show() const = 0;
  [[nodiscard]] virtual std::string_view explain(const Finding& finding) const = 0;

 protected:
  ~KnownDifferences() = default;
};

}  // namespace zvfuzz
