#include "fuzz/campaign/job_pool.h"

#include "fuzz/campaign/target.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/interruption.h"

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

JobPool::JobPool(const CampaignOptions& options, Triage& triage, Intake& intake,
                 const WorkingCorpus& corpus, const fs::path& scratch)
    : options_(options), subject_(triage.subject()), intake_(intake), corpus_(corpus) {
  const std::vector<KnownEntry>& known = triage.known();
  for (unsigned index = 0; index < options_.jobs && options_.threads < ThreadShare::only; ++index) {
    const std::uint64_t goal =
        options_.runs ? *options_.runs / options_.jobs + (index < *options_.runs % options_.jobs)
                      : UINT64_MAX;
    jobs_.emplace_back(scratch / std::to_string(index), goal, known.size(), triage.time_to_load());
  }
  for (std::size_t index = 0; index < known.size(); ++index) {
    if (known[index].state != KnownEntry::State::fails) {
      continue;
    }
    for (const Form& form : known[index].record.forms) {
      steer_from(Signature::of(form));
    }
    for (const JobProcess& job : jobs_) {
      job.list(scenario::id_at<EntryId>(index), known[index].record);
      job.state().forks = true;
    }
  }
}

void JobPool::steer_from(Signature signature) {
  if (!any_covers(steering_, signature)) {
    steering_.push_back(signature);
    for (const JobProcess& job : jobs_) {
      job.state().found.add(signature);
    }
  }
}

void JobPool::start_all() {
  std::ranges::for_each(jobs_, [this](JobProcess& job) { start(job); });
}

void JobPool::start(JobProcess& job) {
  if (is_stopping_ || Interruption::happened() || !job.has_work_left()) {
    return;
  }
  if (!intake_.found().forms.empty()) {
    job.list(found_now, intake_.found());
  }
  Command command = scenario_target_command(subject_.runtime, job.folder());
  command.environment.push_back(std::string(baseline_variable) + '=' +
                                (subject_.baseline ? subject_.baseline->text() : ""));
  // libFuzzer takes seed 0 to mean "from the clock".
  const std::uint64_t seed = (options_.seed + 1'000'003 * launches_++) % 0x7fffffff + 1;
  auto& arguments = command.arguments;
  arguments.insert(arguments.end(),
                   {"-seed=" + std::to_string(seed), "-max_len=" + std::to_string(longest_input),
                    "-mutate_depth=3", "-verbosity=1", "-reduce_inputs=0",
                    options_.jobs > 1 ? "-reload=5" : "-reload=0",
                    "-timeout=0"}); // Its clock would take a pause of the run for a hang.
  if (!options_.runs) {
    // Favours quick inputs, at the price of a run that the seed no longer fixes.
    arguments.emplace_back("-entropic_scale_per_exec_time=1");
  }
  for (std::string& folder : corpus_.folders()) {
    arguments.push_back(std::move(folder));
  }
  if (options_.use_seeds) {
    arguments.push_back(installation::corpus("seeds"));
    arguments.push_back(installation::corpus("cases")); // They have a start for each rule.
  }
  job.start(std::move(command));
}

void JobPool::attend(JobProcess& job, std::vector<std::string>& troubles,
                     std::chrono::milliseconds wait) {
  job.state().abandoning = Interruption::happened();
  const std::optional<JobProcess::End> end = job.attend(is_stopping_, wait);
  for (const fs::path& file : files_in(job.folder() / "inbox")) {
    intake_.take_finding(read_file(file));
    fs::remove(file);
  }
  if (!end) {
    return;
  }
  coverage_.read(end->log);
  const std::string log = without_status_lines(end->log);
  for (const fs::path& artifact : end->artifacts) {
    job.state().tally.note_failure();
    job.state().forks = true;
    // A leak is reported only after its scenario has been counted as passed.
    job.state().tally.account.begun += job.state().in_scenario ? 0 : 1;
    intake_.take_artifact(read_file(artifact),
                          end->has_stalled ? "timeout" : fault_in_log(log, end->ending), log);
  }
  if (!end->trouble) {
    start(job);
  } else if (!Interruption::happened()) {
    troubles.push_back(*end->trouble);
  }
}

bool JobPool::attend_all(std::vector<std::string>& troubles, std::chrono::milliseconds wait) {
  for (JobProcess& job : jobs_) {
    if (job.is_running()) {
      attend(job, troubles, wait);
    }
  }
  return std::ranges::any_of(jobs_, &JobProcess::is_running);
}

void JobPool::stop() {
  is_stopping_ = true;
  for (const JobProcess& job : jobs_) {
    job.state().stopping = true; // Triage may keep us from attending to it for long.
  }
}

void JobPool::add_up(CampaignResult& result) const {
  Tally& sum = result.tally;
  result.scenarios = result.inputs_refused = 0;
  for (const JobProcess& job : jobs_) {
    const Tally& tally = job.state().tally;
    sum.account += tally.account;
    sum.reach.merge(tally.reach);
    result.scenarios += tally.account.begun;
    result.inputs_refused += tally.refused;
    if (std::uint64_t& first = sum.first_failure; tally.first_failure != 0) {
      first = first == 0 ? tally.first_failure : std::min(first, tally.first_failure);
    }
    std::ranges::transform(result.excused, job.excused(), result.excused.begin(), std::plus{});
  }
}

CoverageSample JobPool::coverage() {
  for (const JobProcess& job : jobs_) {
    if (job.is_running() && fs::exists(job.folder() / "log")) {
      coverage_.read(read_file(job.folder() / "log"));
    }
  }
  return coverage_;
}

} // namespace sendcheck::fuzz
