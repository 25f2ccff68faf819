#include "fuzz/store/finding_store.h"

#include "fuzz/engine/scenario_files.h"
#include "fuzz/store/corpus.h"
#include "scenario/printer.h"
#include "support/files.h"

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

namespace {

void write_forms(const fs::path& folder, const Finding& finding) {
  write_file(folder / record_file, print(finding.record));
  for (const scenario::Scenario& variant : finding.variants) {
    if (print(variant) != print(finding.minimal)) {
      write_variant(folder, print(variant));
    }
  }
}

} // namespace

void write_variant(const fs::path& folder, const std::string& text) {
  write_file(folder / ("variant-" + content_hash(text) + ".txt"), text);
}

fs::path minimal_file(const fs::path& out, const Finding& finding) {
  return out / "findings" / finding.name / "minimal.scn";
}

std::string summarize(const Finding& finding) {
  return print(finding.minimal) + '\n' + describe(finding.minimal, finding.verdict) +
         (finding.flaky ? "  flaky:    it does not fail in every new process\n" : "");
}

evidence::Evidence write_evidence(const fs::path& folder, const Finding& finding,
                                  const RuntimeChoice& runtime, const reference::Profile& profile) {
  fs::remove(folder / record_file);
  evidence::Evidence evidence = evidence::write_folder(
      folder, {finding.name, finding.minimal, finding.verdict, finding.flaky, finding.output},
      runtime, profile);
  write_forms(folder, finding);
  return evidence;
}

void FindingStore::save_forms(const Finding& finding) const {
  const FolderLock lock(out_);
  // Another run may have put its own finding there since.
  if (const fs::path minimal = minimal_file(out_, finding);
      holds(minimal, print(finding.minimal))) {
    write_forms(minimal.parent_path(), finding);
  }
}

fs::path FindingStore::untriaged_file(std::string_view input) const {
  return out_ / "untriaged" / (content_hash(input) + ".scn");
}

void FindingStore::hold(std::string_view input) const {
  create_folder(out_);
  const FolderLock lock(out_);
  write_file(untriaged_file(input), input);
}

void FindingStore::release(std::string_view input) const {
  const FolderLock lock(out_);
  std::error_code others_remain;
  fs::remove(untriaged_file(input));
  fs::remove(out_ / "untriaged", others_remain);
}

std::vector<std::string> FindingStore::untriaged() const {
  std::vector<std::string> inputs;
  if (std::error_code absent; !fs::is_directory(out_, absent)) {
    return inputs;
  }
  const FolderLock lock(out_);
  if (fs::is_directory(out_ / "untriaged")) {
    for (const fs::path& file : files_in(out_ / "untriaged")) {
      inputs.push_back(read_file(file));
    }
  }
  return inputs;
}

evidence::Evidence FindingStore::save(const Finding& finding,
                                      const std::vector<Finding>& superseded) {
  const fs::path minimal = minimal_file(out_, finding);
  const fs::path folder = minimal.parent_path();
  const TemporaryFolder aside(out_);
  const fs::path draft = aside.path() / "new";
  evidence::Evidence evidence = write_evidence(draft, finding, runtime_, profile_);

  const FolderLock lock(out_);
  const std::string text = print(finding.minimal);
  const auto keep_variant = [&](const std::string& variant) {
    if (variant != text) {
      write_variant(folder, variant);
    }
  };
  const auto disown = [&](const fs::path& file) {
    std::error_code missing;
    const auto entry = own_.extract(file);
    return entry && entry.mapped() == fs::last_write_time(file, missing);
  };
  const bool is_own = disown(minimal) || !fs::exists(folder);
  if (fs::exists(folder)) {
    if (fs::exists(minimal)) {
      keep_variant(read_file(minimal));
    }
    // In this order, the folder never holds the evidence of another scenario.
    evidence::clear_folder(folder);
    fs::remove(folder / record_file);
    fs::rename(draft / minimal.filename(), minimal);
    for (const fs::path& file : files_in(draft)) {
      fs::rename(file, folder / file.filename());
    }
  } else {
    fs::create_directory(folder.parent_path());
    fs::rename(draft, folder);
  }
  if (is_own) {
    own_[minimal] = fs::last_write_time(minimal);
  }

  for (const Finding& other : superseded) {
    const fs::path other_folder = minimal_file(out_, other).parent_path();
    if (other_folder == folder || !disown(minimal_file(out_, other))) {
      continue;
    }
    for (const fs::path& file : files_in(other_folder)) {
      if (file.filename() == "minimal.scn" || file.filename().native().starts_with("variant-")) {
        keep_variant(read_file(file));
      }
    }
    fs::rename(other_folder, aside.path() / other_folder.filename());
  }
  return evidence;
}

} // namespace sendcheck::fuzz
