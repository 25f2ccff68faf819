#include "fuzz/campaign/campaign.h"

#include "fuzz/store/corpus.h"
#include "fuzz/campaign/intake.h"
#include "fuzz/campaign/job_process.h"
#include "fuzz/campaign/target.h"
#include "fuzz/engine/scenario_files.h"
#include "fuzz/threads/stepper.h"
#include "scenario/threads.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/interruption.h"

#include <list>
#include <utility>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace {

class Campaign {
public:
  Campaign(const CampaignOptions& options, Triage& triage,
           const std::function<void(const CampaignResult&)>& progress)
      : options_(options), progress_(progress), triage_(triage),
        intake_(triage, options.out, result_),
        races_(triage.examiner(), triage.profile(), options.seed,
               can_single_step && options.threads != ThreadShare::free),
        corpus_(options.corpus, scratch_.path()) {
    intake_.on_finding = [this](const Finding& finding) { steer_from(finding.signature()); };
    triage_.bench().before_execution = [this] { report_progress(); };
  }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  ~Campaign() {
    triage_.bench().before_execution = [] {};
  }

  CampaignResult run() && {
    if (no_threads() != nullptr && options_.threads >= ThreadShare::only) {
      throw LackingStep("this runtime cannot run concurrent scenarios: " + no_threads()->reason);
    }
    try {
      search();
    } catch (const InputError&) {
      throw;
    } catch (const std::runtime_error& error) { // What has been found is still reported.
      result_.troubles.emplace_back(error.what());
    }
    intake_.store([&] { corpus_.collect(); });
    report_progress();
    sample_coverage();
    result_.inputs_resumed = corpus_.resumed();
    result_.inputs_added = corpus_.added();
    result_.interrupted = Interruption::happened();
    audit();
    return std::move(result_);
  }

private:
  [[nodiscard]] const reference::Difference* no_threads() const {
    return triage_.profile().has(reference::Quirk::no_threads);
  }

  [[nodiscard]] bool is_over() const {
    return Interruption::happened() || intake_.cannot_store() ||
           (options_.stop_at_first && !result_.findings.all().empty()) ||
           (options_.time && elapsed_ >= *options_.time);
  }

  void search() {
    add_jobs();
    for (const KnownEntry& entry : triage_.known()) {
      if (entry.unexplained) {
        intake_.take_scenario(*entry.unexplained);
      }
    }
    intake_.take_untriaged([this] { return is_over(); });
    for (JobProcess& job : jobs_) {
      start(job);
    }
    take_stored_outliers();
    for (bool running = true; running;) {
      running = false;
      for (JobProcess& job : jobs_) {
        attend(job);
        running = running || job.is_running();
      }
      report_progress();
      if (is_race_due()) {
        const auto before = elapsed_;
        intake_.take_examined(races_.try_one(steering_));
        report_progress();
        time_in_races_ += elapsed_ - before;
        running = true;
      }
    }
  }

  /// A run passes only if each scenario is accounted for, and something was checked.
  void audit() {
    const Account& account = result_.tally.account;
    auto& troubles = result_.troubles;
    if (account.begun == 0) {
      troubles.emplace_back("no scenario was run");
    } else if (account.agreed == 0 && account.fresh == 0 && account.undecided() == 0) {
      troubles.emplace_back("nothing was checked: no scenario got as far as a right result");
    }
    if (account.undecided() != 0) {
      troubles.push_back(std::to_string(account.undecided()) + " scenarios have no verdict");
    }
    if (account.fresh != 0 && result_.findings.all().empty()) {
      troubles.push_back(std::to_string(account.fresh) + " failures led to no finding");
    }
    const std::uint64_t done =
        options_.threads >= ThreadShare::only ? result_.races.scenarios : result_.scenarios;
    result_.runs_left = options_.runs ? *options_.runs - std::min(*options_.runs, done) : 0;
  }

  [[nodiscard]] bool is_race_due() const {
    constexpr std::uint64_t scenarios_per_race = 500;
    constexpr int time_share = 10;
    if (is_over() || options_.threads == ThreadShare::none || no_threads() != nullptr) {
      return false;
    }
    if (options_.threads != ThreadShare::some) {
      return !options_.runs || result_.races.scenarios < *options_.runs;
    }
    return options_.runs ? result_.races.scenarios < result_.scenarios / scenarios_per_race
                         : time_share * time_in_races_ < elapsed_;
  }

  /// The stored scenarios that libFuzzer would cut short, or a job pass over.
  void take_stored_outliers() {
    for (const fs::path& file : corpus_.outliers()) {
      try {
        const scenario::Scenario scenario = load_scenario(file, triage_.profile());
        if (is_over() || (is_concurrent(scenario) && options_.threads == ThreadShare::none)) {
          result_.notices.push_back(file.string() + " was not run: " +
                                    (is_over() ? "the run was over first" : "it has threads"));
        } else {
          intake_.take_scenario(scenario);
        }
      } catch (const LackingStep&) {
        ++lacking_;
      } catch (const InputError& error) {
        result_.notices.push_back(std::string(error.what()) + "; it was not run");
      }
    }
  }

  void add_jobs() {
    const std::vector<KnownEntry>& known = triage_.known();
    for (unsigned index = 0; index < options_.jobs && options_.threads < ThreadShare::only;
         ++index) {
      const std::uint64_t goal =
          options_.runs ? *options_.runs / options_.jobs + (index < *options_.runs % options_.jobs)
                        : UINT64_MAX;
      jobs_.emplace_back(scratch_.path() / std::to_string(index), goal, known.size(),
                         triage_.time_to_load());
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

  void steer_from(Signature signature) {
    if (!any_covers(steering_, signature)) {
      steering_.push_back(signature);
      for (const JobProcess& job : jobs_) {
        job.state().found.add(signature);
      }
    }
  }

  void start(JobProcess& job) {
    if (is_over() || !job.has_work_left()) {
      return;
    }
    if (!intake_.found().forms.empty()) {
      job.list(found_now, intake_.found());
    }
    const Subject& subject = triage_.subject();
    Command command = scenario_target_command(subject.runtime, job.folder());
    command.environment.push_back(std::string(baseline_variable) + '=' +
                                  (subject.baseline ? subject.baseline->text() : ""));
    // Recording each allocation's stack is a fifth of the run. Triage repeats a failure with them.
    command.environment.emplace_back(
        "ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=16:symbolize=0");
    command.environment.emplace_back("UBSAN_OPTIONS=symbolize=0");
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
    }
    job.start(std::move(command));
  }

  void attend(JobProcess& job) {
    if (!job.is_running()) {
      return;
    }
    job.state().abandoning = Interruption::happened();
    const std::optional<JobProcess::End> end = job.attend(is_over());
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
      result_.troubles.push_back(*end->trouble);
    }
  }

  void report_progress() {
    constexpr Clock::duration longest_wait = 3s; // A longer one was a pause of the whole run.
    elapsed_ += std::min(Clock::now() - std::exchange(last_look_, Clock::now()), longest_wait);
    result_.seconds = std::chrono::duration<double>(elapsed_).count();
    for (const JobProcess& job : jobs_) {
      job.state().stopping = is_over(); // Triage may keep us from attending to it for long.
    }
    add_up();
    if (result_.seconds >= next_collection_) {
      next_collection_ = result_.seconds + 1;
      intake_.store([&] { corpus_.collect(); });
    }
    // Coverage grows fastest at the start. A day's run gets about 500 samples.
    if (result_.seconds >= std::max(coverage_.seconds + 0.25, coverage_.seconds * 1.02)) {
      sample_coverage();
    }
    progress_(result_);
  }

  void add_up() {
    Tally& sum = result_.tally = {intake_.account()};
    sum.account.lacking += lacking_;
    result_.excused = intake_.excused();
    result_.races = races_.tally();
    result_.scenarios = result_.inputs_refused = 0;
    for (const JobProcess& job : jobs_) {
      const Tally& tally = job.state().tally;
      sum.account += tally.account;
      sum.reach.merge(tally.reach);
      result_.scenarios += tally.account.begun;
      result_.inputs_refused += tally.refused;
      if (std::uint64_t& first = sum.first_failure; tally.first_failure != 0) {
        first = first == 0 ? tally.first_failure : std::min(first, tally.first_failure);
      }
      std::ranges::transform(result_.excused, job.excused(), result_.excused.begin(), std::plus{});
    }
  }

  void sample_coverage() {
    for (const JobProcess& job : jobs_) {
      if (job.is_running() && fs::exists(job.folder() / "log")) {
        coverage_.read(read_file(job.folder() / "log"));
      }
    }
    coverage_.seconds = result_.seconds;
    coverage_.scenarios = result_.scenarios;
    result_.coverage.push_back(coverage_);
  }

  const CampaignOptions& options_;
  const std::function<void(const CampaignResult&)>& progress_;
  Triage& triage_;
  CampaignResult result_;
  Intake intake_;
  RaceSearch races_;
  std::vector<Signature> steering_; ///< The known defects, and the new ones that are not flaky.
  Interruption interruption_;
  TemporaryFolder scratch_;
  WorkingCorpus corpus_;
  std::list<JobProcess> jobs_;
  CoverageSample coverage_;
  Clock::time_point last_look_ = Clock::now();
  Clock::duration elapsed_{}, time_in_races_{};
  double next_collection_ = 0;
  std::uint64_t launches_ = 0, lacking_ = 0;
};

} // namespace

CampaignResult run_campaign(const CampaignOptions& options, Triage& triage,
                            const std::function<void(const CampaignResult&)>& progress) {
  return Campaign(options, triage, progress).run();
}

} // namespace sendcheck::fuzz
