// Findings on disk: OUT/findings/SIGNATURE/, and OUT/untriaged/ for inputs on their way there.
//
// A failing input is in one of the two at every moment. Files are written aside and renamed into
// place, under a lock on OUT, so neither a kill, a full disk nor another run can damage one.
#pragma once

#include "fuzz/findings/finding.h"
#include "fuzz/store/evidence.h"

#include <map>

namespace sendcheck::fuzz {

/// Whatever writes throws EnvironmentError.
class FindingStore {
public:
  FindingStore(std::filesystem::path out, RuntimeChoice runtime, reference::Profile profile)
      : out_(std::move(out)), runtime_(std::move(runtime)), profile_(std::move(profile)) {}

  /// Keeps an input until its triage is over.
  [[nodiscard]] std::filesystem::path untriaged_file(std::string_view input) const;
  void hold(std::string_view input) const;
  void release(std::string_view input) const;
  /// The inputs that other runs have not released.
  [[nodiscard]] std::vector<std::string> untriaged() const;

  /// No scenario is lost: those of `superseded` findings, and one that an earlier run left under
  /// the same signature, are kept in the finding's folder as variants.
  evidence::Evidence save(const Finding& finding, const std::vector<Finding>& superseded);
  /// For a saved finding that has gained a form.
  void save_forms(const Finding& finding) const;

private:
  std::filesystem::path out_;
  RuntimeChoice runtime_;
  reference::Profile profile_;
  /// Each minimal.scn that only this run has written, and when. It may remove those folders.
  std::map<std::filesystem::path, std::filesystem::file_time_type> own_;
};

std::filesystem::path minimal_file(const std::filesystem::path& out, const Finding& finding);

/// One finding's folder: its scenario, record, summary, reproducer and picture.
evidence::Evidence write_evidence(const std::filesystem::path& folder, const Finding& finding,
                                  const RuntimeChoice& runtime, const reference::Profile& profile);

/// Keeps another scenario of the same defect in a finding's folder.
void write_variant(const std::filesystem::path& folder, const std::string& text);

/// The finding in plain words, with its scenario.
std::string summarize(const Finding& finding);

} // namespace sendcheck::fuzz
