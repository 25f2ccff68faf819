#include "fuzz/findings/known.h"

#include "fuzz/scenario_files.h"

namespace sendcheck::fuzz {

KnownFindings::KnownFindings(const std::vector<std::filesystem::path>& paths, Triage& triage) {
  for (const std::filesystem::path& file : find_scenarios(paths)) {
    KnownFinding& known = findings_.emplace_back(KnownFinding{file, {}});
    try {
      if (const auto finding = triage.examine(load_scenario(file, triage.profile()), [] {})) {
        known.signature = finding->signature;
      }
    } catch (const LackingStep&) {
      continue; // It cannot fail on a runtime that cannot run it.
    }
  }
}

const KnownFinding* KnownFindings::match(Signature signature) const {
  for (const KnownFinding& known : findings_) {
    if (known.signature && known.signature->covers(signature)) {
      return &known;
    }
  }
  return nullptr;
}

} // namespace sendcheck::fuzz
