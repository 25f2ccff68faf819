#include "fuzz/campaign/finding_store.h"

#include "fuzz/evidence/evidence.h"
#include "fuzz/scenario_files.h"
#include "scenario/printer.h"
#include "support/files.h"

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

fs::path minimal_file(const fs::path& out, const Finding& finding) {
  return out / "findings" / finding.signature.text() / "minimal.scn";
}

std::string summarize(const Finding& finding) {
  return print(finding.minimal) + '\n' + describe(finding.minimal, finding.verdict) +
         (finding.flaky ? "  flaky:    it does not fail in every new process\n" : "");
}

void write_evidence(const fs::path& folder, const Finding& finding, const RuntimeChoice& runtime,
                    const reference::Profile& profile) {
  evidence::write_folder(
      folder,
      {finding.signature.text(), finding.minimal, finding.verdict, finding.flaky, finding.output},
      runtime, profile);
}

void FindingStore::save(const Finding& finding, const std::vector<Finding>& superseded) {
  const fs::path minimal = minimal_file(out_, finding);
  const fs::path folder = minimal.parent_path();
  const std::string text = print(finding.minimal);
  const auto keep_variant = [&](const std::string& variant) {
    if (variant != text) {
      write_file(folder / ("variant-" + content_hash(variant) + ".txt"), variant);
    }
  };
  if (fs::exists(minimal)) {
    keep_variant(read_file(minimal));
  } else {
    created_.insert(folder);
  }
  write_evidence(folder, finding, runtime_, profile_);

  for (const Finding& other : superseded) {
    const fs::path other_folder = minimal_file(out_, other).parent_path();
    if (other_folder == folder || created_.erase(other_folder) == 0) {
      continue;
    }
    for (const fs::directory_entry& file : fs::directory_iterator(other_folder)) {
      const std::string name = file.path().filename();
      if (name == "minimal.scn" || name.starts_with("variant-")) {
        keep_variant(read_file(file));
      }
    }
    fs::remove_all(other_folder);
  }
}

} // namespace sendcheck::fuzz
