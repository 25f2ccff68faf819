#include "fuzz/campaign/finding_store.h"

#include "fuzz/scenario_files.h"
#include "scenario/printer.h"
#include "support/files.h"

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

fs::path minimal_file(const fs::path& out, const Finding& finding) {
  return out / "findings" / finding.signature / "minimal.scn";
}

std::string summarize(const Finding& finding) {
  return print(finding.minimal) + '\n' + describe(finding.minimal, finding.verdict) +
         (finding.flaky ? "  flaky:    it does not fail in every new process\n" : "");
}

void FindingStore::save(const Finding& finding) {
  const fs::path minimal = minimal_file(out_, finding);
  const fs::path folder = minimal.parent_path();
  const std::string text = print(finding.minimal);
  if (saved_.insert(finding.signature).second && fs::exists(minimal)) {
    if (const std::string earlier = read_file(minimal); earlier != text) {
      write_file(folder / ("earlier-" + content_hash(earlier) + ".txt"), earlier);
    }
  }
  write_file(minimal, text);
  write_file(folder / "summary.txt",
             finding.signature + " on " + runtime_.text() + "\n\n" + summarize(finding) +
                 (finding.output.empty() ? "" : "\nOutput:\n" + finding.output));
}

} // namespace sendcheck::fuzz
