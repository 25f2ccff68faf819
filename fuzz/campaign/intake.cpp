#include "fuzz/campaign/intake.h"

#include "fuzz/engine/scenario_files.h"
#include "scenario/parser.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/files.h"

#include <utility>

namespace sendcheck::fuzz {

using scenario::Scenario;

Intake::Intake(Triage& triage, const std::filesystem::path& out, CampaignResult& result)
    : triage_(triage), store_(out, triage.subject().runtime, triage.profile()), result_(result),
      excused_(triage.known().size()) {
  for (const KnownEntry& entry : triage.known()) {
    if (lies_in(entry.file, out / "findings")) {
      result_.findings.reserve(std::filesystem::absolute(entry.file).parent_path().filename());
    }
  }
}

void Intake::store(const std::function<void()>& write) try {
  write();
} catch (const std::runtime_error& error) {
  if (!std::exchange(cannot_store_, true)) {
    result_.troubles.emplace_back(error.what());
  }
}

std::optional<Scenario> Intake::read(const std::string& input) const {
  Scenario scenario = scenario::parse_or_empty(input);
  const bool can_run =
      !scenario.steps.empty() && reference::predict(scenario, triage_.profile()).undefined.empty();
  return can_run ? std::optional(std::move(scenario)) : std::nullopt;
}

void Intake::release(const std::string& input) {
  if (!cannot_store_) {
    store([&] { store_.release(input); });
  }
}

void Intake::put_off(const std::string& input) {
  store([&] { store_.hold(input); });
  result_.troubles.push_back(store_.untriaged_file(input).string() +
                             " has not been triaged. The next run takes it up");
}

void Intake::take_finding(const std::string& input) {
  const std::optional<Record> record = read_record("a job's finding", input);
  std::optional<Scenario> scenario = read(input);
  if (!record || !scenario) {
    return put_off(input);
  }
  // On disk before triage begins, so that a kill during triage loses nothing.
  store([&] { store_.hold(input); });
  if (std::optional<Finding> finding = triage_.take_over(*scenario, *record)) {
    keep(std::move(*finding));
  } else if (Triaged here = triage_.examine(*scenario); here.examination.has_failed()) {
    // It fails in another way in this process. The job's forms are as true as ours.
    --account_.fresh;
    if (here.finding) {
      std::ranges::for_each(record->forms,
                            [&](const Form& form) { here.finding->record.add(form); });
    }
    settle(std::move(here));
  } else {
    keep_unconfirmed(std::move(*scenario), {}, {});
  }
  release(input);
}

void Intake::take_artifact(const std::string& input, const std::string& fault,
                           const std::string& log) {
  store([&] { store_.hold(input); });
  const std::string stop =
      "a job stopped (" + fault + ") on " + store_.untriaged_file(input).string();
  std::optional<Scenario> scenario = read(input);
  if (!scenario) {
    result_.troubles.push_back(stop + ", which is no scenario:\n" + log);
    return;
  }
  if (Triaged triaged = triage_.examine(*scenario); triaged.examination.has_failed()) {
    settle(std::move(triaged));
  } else if (fault == "timeout" || fault == "out-of-memory") {
    result_.troubles.push_back(stop + ", which passes in a new process");
    return;
  } else {
    ++account_.fresh;
    keep_unconfirmed(std::move(*scenario), fault, log);
  }
  release(input);
}

void Intake::take_examined(Examination examination) {
  ++account_.begun;
  const std::string input = examination.novel ? print(examination.novel->scenario) : "";
  if (!input.empty()) {
    store([&] { store_.hold(input); });
  }
  settle(triage_.conclude(std::move(examination)));
  if (!input.empty()) {
    release(input);
  }
}

void Intake::take_scenario(const Scenario& scenario) {
  ++account_.begun;
  settle(triage_.examine_again(scenario));
}

void Intake::take_stored(const std::filesystem::path& file, bool is_over, bool allows_threads) try {
  const Scenario scenario = load_scenario(file, triage_.profile());
  if (is_over || (is_concurrent(scenario) && !allows_threads)) {
    result_.notices.push_back(
        file.string() + " was not run: " + (is_over ? "the run was over first" : "it has threads"));
  } else {
    take_scenario(scenario);
  }
} catch (const LackingStep&) {
  ++account_.lacking;
} catch (const InputError& error) {
  result_.notices.push_back(std::string(error.what()) + "; it was not run");
}

void Intake::take_untriaged(const std::function<bool()>& is_over) {
  for (const std::string& input : store_.untriaged()) {
    const std::optional<Scenario> scenario = read(input);
    const std::uint64_t passed = account_.passed;
    if (scenario && is_over()) {
      put_off(input);
      continue;
    }
    if (scenario) {
      take_scenario(*scenario);
    }
    if (scenario && account_.passed == passed) {
      release(input);
    } else {
      result_.notices.push_back(store_.untriaged_file(input).string() +
                                " was left by an earlier run, and " +
                                (scenario ? "passes now" : "is no scenario for this runtime"));
    }
  }
}

void Intake::settle(Triaged triaged) {
  account_.settle(triaged.examination, excused_);
  if (triaged.finding) {
    keep(std::move(*triaged.finding));
  }
}

// A failure that was seen is never dropped, though nothing here can repeat it.
void Intake::keep_unconfirmed(Scenario scenario, const std::string& fault, const std::string& log) {
  const Verdict verdict{Symptom::crash, fault.empty() ? "seen once" : fault, scenario.steps.size()};
  const Failure failure = Failure::of(std::move(scenario), verdict, triage_.profile());
  Finding finding = Finding::of(failure, Form::of(failure, triage_.profile()));
  finding.flaky = true;
  finding.output = log;
  keep(std::move(finding));
}

void Intake::keep(Finding finding) {
  const Finding* kept = result_.findings.merge(finding);
  if (kept == nullptr) {
    triage_.confirm(finding);
    kept = result_.findings.merge(finding); // It may have proved flaky.
  }
  if (kept != nullptr) {
    store([&] { store_.save_forms(*kept); });
  } else {
    const FindingList::Added added = result_.findings.add(finding);
    result_.evidence.erase(added.finding.name);
    store([&] {
      result_.evidence[added.finding.name] = store_.save(added.finding, added.superseded);
    });
  }
  if (!finding.flaky) {
    for (const Form& form : finding.record.forms) {
      // Each as it is, so that the forms of one finding never widen another's.
      if (std::ranges::count(found_.forms, form) == 0) {
        found_.forms.push_back(form);
        triage_.examiner().recognizer().add(form, found_now);
      }
    }
    on_finding(finding);
  }
}

} // namespace sendcheck::fuzz
