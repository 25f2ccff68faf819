// `--known`: findings that are reported, but do not fail a run.
#pragma once

#include "fuzz/campaign/triage.h"

namespace sendcheck::fuzz {

struct KnownFinding {
  std::filesystem::path file;
  /// Nothing if the scenario no longer fails. It then excuses nothing.
  std::optional<Signature> signature;
};

class KnownFindings {
public:
  KnownFindings() = default;
  /// Runs and minimizes each scenario below `paths`. Throws InputError.
  KnownFindings(const std::vector<std::filesystem::path>& paths, Triage& triage);

  [[nodiscard]] const std::vector<KnownFinding>& all() const { return findings_; }
  /// Null if the defect is new.
  [[nodiscard]] const KnownFinding* match(Signature signature) const;

private:
  std::vector<KnownFinding> findings_;
};

} // namespace sendcheck::fuzz
