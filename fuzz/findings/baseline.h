// `--baseline`: another build of the runtime. It is loaded by a program of its own, since in one
// process two builds would share each library that they need under one soname.
#pragma once

#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/engine/code_map.h"
#include "fuzz/engine/runner.h"
#include "support/channel.h"
#include "support/child.h"

namespace sendcheck::fuzz {

class Baseline final : public Runner {
public:
  /// `profile` is that of the build under test, by which both are judged.
  /// Throws InputError if the library is refused, and EnvironmentError.
  Baseline(const RuntimeChoice& choice, const reference::Profile& profile);

  [[nodiscard]] const reference::Profile& profile() const override { return profile_; }
  /// A scenario with a step that the baseline lacks gives a run that has not started.
  Run perform(const scenario::Scenario& scenario, const reference::Prediction& prediction,
              const RunOptions& options) override;

private:
  Baseline(const RuntimeChoice& choice, const reference::Profile& profile,
           std::pair<Channel, Channel> ends);
  std::string await_reply();

  const reference::Profile& profile_;
  Channel channel_;
  Child host_;
};

/// The other side: the body of the program baseline-host. Returns its exit code.
int host_baseline(std::string_view runtime, CodeMap& code);

/// Whether two builds crashed in one function, as far as their inlining lets one tell.
bool is_shared_place(const Place& one, const Place& other);

/// Whether the run goes wrong just as the verdict says, at the same step.
bool shares(const Run& run, const Verdict& verdict, std::size_t steps);

} // namespace sendcheck::fuzz
