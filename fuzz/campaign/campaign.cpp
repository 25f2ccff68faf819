#include "fuzz/campaign/campaign.h"

#include "fuzz/campaign/job_pool.h"
#include "fuzz/engine/scenario_files.h"
#include "support/files.h"
#include "support/interruption.h"
#include "support/sanitizer.h"

#include <thread>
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
               options.threads != ThreadShare::free && !sanitizer::watches_threads()),
        corpus_(options.corpus, scratch_.path()),
        jobs_(options, triage, intake_, corpus_, scratch_.path()) {
    intake_.on_finding = [this](const Finding& finding) { jobs_.steer_from(finding.signature()); };
    races_.on_kept = [this](const scenario::Scenario& scenario) {
      intake_.store([&] { corpus_.add(scenario); });
    };
    for (const scenario::Scenario& scenario : corpus_.preempted()) {
      if (reference::predict(scenario, triage.profile()).undefined.empty()) {
        races_.resume(scenario);
      }
    }
    triage_.bench().on_execution = [this] { report_progress(); };
  }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  ~Campaign() {
    triage_.bench().on_execution = [] {};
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
    return triage_.profile().has("no-threads");
  }

  [[nodiscard]] bool is_over() const {
    return Interruption::happened() || intake_.cannot_store() ||
           (options_.stop_at_first && !result_.findings.all().empty()) ||
           (options_.time && elapsed_ >= *options_.time);
  }

  void search() {
    // Shrinking what a known entry has become could use up a timed run, so its jobs do not wait.
    // A counted run is to repeat, and its jobs must know of those findings from their start.
    const auto take_changed_entries = [this] {
      for (const KnownEntry& entry : triage_.known()) {
        if (entry.unexplained) {
          intake_.take_scenario(*entry.unexplained);
        }
      }
    };
    if (options_.runs) {
      take_changed_entries();
    }
    intake_.take_untriaged([this] { return is_over(); });
    report_progress();
    jobs_.start_all();
    if (!options_.runs) {
      take_changed_entries();
    }
    for (const fs::path& file : corpus_.outliers()) {
      intake_.take_stored(file, is_over(), options_.threads != ThreadShare::none);
    }
    for (bool running = true; running;) {
      running = jobs_.attend_all(result_.troubles, is_race_due() ? 1ms : 50ms);
      report_progress();
      if (is_race_due()) {
        const auto before = elapsed_;
        intake_.take_examined(races_.try_one(jobs_.steering()));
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
    // Races are what a build with ThreadSanitizer is for.
    const std::uint64_t scenarios_per_race = sanitizer::watches_threads() ? 5 : 500;
    const bool has_idle_core = options_.jobs < std::thread::hardware_concurrency();
    const int time_share = sanitizer::watches_threads() || has_idle_core ? 1 : 4;
    if (is_over() || options_.threads == ThreadShare::none || no_threads() != nullptr) {
      return false;
    }
    if (options_.threads != ThreadShare::some) {
      return !options_.runs || result_.races.scenarios < *options_.runs;
    }
    return options_.runs ? result_.races.scenarios < result_.scenarios / scenarios_per_race
                         : time_share * time_in_races_ <= elapsed_;
  }

  void report_progress() {
    constexpr Clock::duration longest_wait = 3s; // A longer one was a pause of the whole run.
    elapsed_ += std::min(Clock::now() - std::exchange(last_look_, Clock::now()), longest_wait);
    result_.seconds = std::chrono::duration<double>(elapsed_).count();
    if (is_over()) {
      jobs_.stop();
    }
    result_.tally = {intake_.account()};
    result_.excused = intake_.excused();
    result_.races = races_.tally();
    jobs_.add_up(result_);
    if (result_.seconds >= next_collection_) {
      next_collection_ = result_.seconds + 1;
      intake_.store([&] { corpus_.collect(); });
    }
    // Coverage grows fastest at the start. A day's run gets about 500 samples.
    const double sampled = result_.coverage.empty() ? 0 : result_.coverage.back().seconds;
    if (result_.seconds >= std::max(sampled + 0.25, sampled * 1.02)) {
      sample_coverage();
    }
    progress_(result_);
  }

  void sample_coverage() {
    CoverageSample& sample = result_.coverage.emplace_back(jobs_.coverage());
    sample.seconds = result_.seconds;
    sample.scenarios = result_.scenarios;
  }

  const CampaignOptions& options_;
  const std::function<void(const CampaignResult&)>& progress_;
  Triage& triage_;
  CampaignResult result_;
  Intake intake_;
  RaceSearch races_;
  Interruption interruption_;
  TemporaryFolder scratch_;
  WorkingCorpus corpus_;
  JobPool jobs_;
  Clock::time_point last_look_ = Clock::now();
  Clock::duration elapsed_{}, time_in_races_{};
  double next_collection_ = 0;
};

} // namespace

CampaignResult run_campaign(const CampaignOptions& options, Triage& triage,
                            const std::function<void(const CampaignResult&)>& progress) {
  return Campaign(options, triage, progress).run();
}

} // namespace sendcheck::fuzz
