#include "fuzz/campaign/campaign.h"

#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/finding_store.h"
#include "fuzz/campaign/target.h"
#include "fuzz/scenario_files.h"
#include "fuzz/threads/stepper.h"
#include "scenario/parser.h"
#include "scenario/printer.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/installation.h"

#include <csignal>
#include <list>
#include <set>
#include <utility>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace {

/// Turns Ctrl-C and SIGTERM into a flag, so that the run still ends with its report.
class Interruption {
public:
  Interruption() : on_interrupt_(std::signal(SIGINT, note)), on_term_(std::signal(SIGTERM, note)) {
    noted = 0;
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() {
    std::signal(SIGINT, on_interrupt_);
    std::signal(SIGTERM, on_term_);
  }
  static bool happened() { return noted != 0; }

private:
  static void note(int /*signal*/) { noted = 1; }
  static inline volatile std::sig_atomic_t noted = 0;
  void (*on_interrupt_)(int);
  void (*on_term_)(int);
};

struct JobSlot {
  fs::path folder;
  SharedMemory memory;
  std::optional<std::uint64_t> runs;
  std::optional<Child> child = {};
  std::set<fs::path> examined = {};

  [[nodiscard]] JobState& state() const { return memory.as<JobState>(); }
};

class Campaign {
public:
  Campaign(const CampaignOptions& options,
           const std::function<void(const CampaignResult&)>& progress)
      : options_(options), progress_(progress), triage_(options.runtime),
        store_(options.out, options.runtime, triage_.profile()),
        in_process_(options.runtime.open()->can_reset()),
        races_(triage_.quick_isolation(), options.seed,
               can_single_step && options.threads != ThreadShare::free),
        corpus_(options.corpus, scratch_.path()) {}

  CampaignResult run() && {
    const auto* no_threads = triage_.profile().has(reference::Quirk::no_threads);
    if (no_threads != nullptr && options_.threads >= ThreadShare::only) {
      throw LackingStep("this runtime cannot run concurrent scenarios: " + no_threads->reason);
    }
    result_.known = KnownFindings(options_.known, triage_);
    for (const KnownFinding& known : result_.known.all()) {
      if (known.signature) {
        found_.push_back(*known.signature);
      }
    }
    started_ = Clock::now();
    for (unsigned index = 0; index < options_.jobs && options_.threads < ThreadShare::only;
         ++index) {
      add_job(index);
    }
    resume_triage();
    for (JobSlot& job : jobs_) {
      start(job);
    }
    for (bool running = true; running;) {
      running = false;
      for (JobSlot& job : jobs_) {
        attend(job);
        running = running || job.child.has_value();
      }
      report_progress();
      if (no_threads == nullptr && is_race_due()) {
        search_for_race();
        running = true;
      }
    }
    store([&] { corpus_.collect(); });
    sample_coverage();
    result_.inputs_resumed = corpus_.resumed();
    result_.inputs_added = corpus_.added();
    result_.interrupted = Interruption::happened();
    if (result_.tally.scenarios + result_.races.scenarios == 0) {
      result_.troubles.emplace_back("no scenario was run");
    }
    return std::move(result_);
  }

private:
  [[nodiscard]] bool is_over() const {
    return Interruption::happened() || cannot_store_ ||
           (options_.stop_at_first && !result_.findings.all().empty()) ||
           (options_.time && Clock::now() - started_ >= *options_.time);
  }

  [[nodiscard]] bool is_race_due() const {
    constexpr std::uint64_t inputs_per_race = 500;
    constexpr int time_share = 10;
    if (is_over() || options_.threads == ThreadShare::none) {
      return false;
    }
    if (options_.threads != ThreadShare::some) {
      return !options_.runs || result_.races.scenarios < *options_.runs;
    }
    return options_.runs ? result_.races.scenarios < result_.tally.inputs / inputs_per_race
                         : time_share * time_in_races_ < Clock::now() - started_;
  }

  void search_for_race() {
    const Clock::time_point start = Clock::now();
    const auto failure = races_.try_one(found_);
    result_.races = races_.tally();
    if (failure) {
      const fs::path file = scratch_.path() / "race";
      write_file(file, print(failure->scenario));
      examine(file, {}, &failure->verdict);
    }
    time_in_races_ += Clock::now() - start;
  }

  /// A write that fails ends the run, which still reports what it found.
  void store(const std::function<void()>& write) try {
    write();
  } catch (const std::runtime_error& error) {
    if (!std::exchange(cannot_store_, true)) {
      result_.troubles.emplace_back(error.what());
    }
  }

  void add_job(unsigned index) {
    const fs::path folder = scratch_.path() / std::to_string(index);
    fs::create_directory(folder);
    JobSlot& job = jobs_.emplace_back(folder, SharedMemory(folder / "state", sizeof(JobState)));
    if (options_.runs) {
      job.runs = *options_.runs / options_.jobs + (index < *options_.runs % options_.jobs);
    }
    for (const Signature signature : found_) {
      job.state().found.add(signature);
    }
  }

  void start(JobSlot& job) {
    const std::uint64_t inputs = job.state().tally.inputs;
    if (is_over() || (job.runs && inputs >= *job.runs)) {
      return;
    }
    Command command = scenario_target_command(options_.runtime, job.folder);
    command.environment.push_back(std::string(job_folder_variable) + '=' + job.folder.string());
    // Recording each allocation's stack is a fifth of the run. Triage repeats a failure with them.
    command.environment.emplace_back(
        "ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=16:symbolize=0");
    command.environment.emplace_back("UBSAN_OPTIONS=symbolize=0");
    // libFuzzer takes seed 0 to mean "from the clock".
    const std::uint64_t seed = (options_.seed + 1'000'003 * launches_++) % 0x7fffffff + 1;
    auto& arguments = command.arguments;
    arguments.insert(arguments.end(), {"-seed=" + std::to_string(seed), "-max_len=8192",
                                       "-mutate_depth=3", "-verbosity=1", "-reduce_inputs=0",
                                       options_.jobs > 1 ? "-reload=5" : "-reload=0",
                                       // A job that forks for each case watches for hangs itself.
                                       in_process_ ? "-timeout=5" : "-timeout=0"});
    if (job.runs) {
      arguments.push_back("-runs=" + std::to_string(std::min(*job.runs - inputs, 0x7fffffffUL)));
    } else {
      // Favours quick inputs, at the price of a run that the seed no longer fixes.
      arguments.emplace_back("-entropic_scale_per_exec_time=1");
    }
    for (std::string& folder : corpus_.folders()) {
      arguments.push_back(std::move(folder));
    }
    if (options_.use_seeds) {
      arguments.push_back(installation::corpus("seeds"));
    }
    job.child.emplace(command);
  }

  void attend(JobSlot& job) {
    if (!job.child) {
      return;
    }
    const bool stopping = is_over();
    if (stopping) {
      job.state().stopping = true;
      job.child->send(SIGUSR1); // libFuzzer finishes its input, then exits.
    }
    const std::optional<Ending> ending = job.child->wait_for(50ms);
    for (const fs::path& file : files_in(job.folder / "inbox")) {
      examine(file, {});
      fs::remove(file);
    }
    if (!ending) {
      return;
    }
    job.child.reset();
    std::string log = read_file(job.folder / "log");
    coverage_.read(log);
    log = without_status_lines(log);
    bool left_artifact = false;
    for (const fs::path& artifact : files_in(job.folder / "artifacts")) {
      if (job.examined.insert(artifact).second) {
        left_artifact = true;
        job.state().tally.note_failure();
        examine(artifact, {fault_in_log(log, *ending), log});
      }
    }
    const bool was_stopped = Interruption::happened() || (stopping && ending->signal == SIGUSR1);
    const bool was_cut_short =
        std::exchange(job.state().in_scenario, false) || !ending->succeeded();
    if (was_cut_short && !left_artifact && !was_stopped) {
      result_.troubles.push_back("a job ended with " + ending->describe() +
                                 " and left no input:\n" + log);
    } else {
      start(job);
    }
  }

  /// How a job died on an input. Empty for an input that it handed in.
  struct Death {
    std::string fault, log;
  };

  /// `race` is how a concurrent scenario failed in this process.
  void examine(const fs::path& file, const Death& death, const Verdict* race = nullptr) {
    const std::string input = read_file(file);
    // On disk before triage begins, so that a kill during triage loses nothing.
    const fs::path kept = store_.untriaged_file(input);
    store([&] { store_.hold(input); });
    auto parsed = scenario::parse(input);
    auto* scenario = std::get_if<scenario::Scenario>(&parsed);
    if (scenario == nullptr || scenario->steps.empty() || !is_defined(*scenario)) {
      result_.troubles.push_back("a job stopped (" + death.fault + ") on " + kept.string() +
                                 ", which is no scenario:\n" + death.log);
      return;
    }
    if (auto finding = triage_.examine_again(*scenario, [this] { report_progress(); })) {
      keep(std::move(*finding));
    } else if (file.filename().native().starts_with("hang-") ||
               (race != nullptr && race->symptom == Symptom::hang)) {
      // A short patience ran out, and a longer one did not.
    } else if (race != nullptr) {
      const Signature signature = Signature::of(*scenario, *race, triage_.profile());
      keep({signature, std::move(*scenario), *race, true});
    } else if (death.fault == "timeout" || death.fault == "out-of-memory") {
      result_.troubles.push_back("a job stopped (" + death.fault + ") on " + kept.string() +
                                 ", which passes in a new process");
      return;
    } else {
      const Verdict verdict{Symptom::crash, death.fault.empty() ? "seen once" : death.fault,
                            scenario->steps.size()};
      const Signature signature =
          Signature::of(Symptom::crash, traits_of(*scenario, triage_.profile()).all);
      keep({signature, std::move(*scenario), verdict, true, death.log});
    }
    release(input);
  }

  /// Takes up the inputs that a killed run left. One that does not fail here stays where it is.
  void resume_triage() {
    for (const std::string& input : store_.untriaged()) {
      const auto parsed = scenario::parse(input);
      const auto* scenario = std::get_if<scenario::Scenario>(&parsed);
      if (scenario == nullptr || !is_defined(*scenario) || is_over()) {
        continue;
      }
      if (auto finding = triage_.examine(*scenario, [this] { report_progress(); })) {
        keep(std::move(*finding));
        release(input);
      }
    }
  }

  [[nodiscard]] bool is_defined(const scenario::Scenario& scenario) const {
    return reference::predict(scenario, triage_.profile()).undefined.empty();
  }

  void release(const std::string& input) {
    if (!cannot_store_) {
      store([&] { store_.release(input); });
    }
  }

  void keep(Finding finding) {
    if (result_.known.match(finding.signature) != nullptr) {
      return;
    }
    triage_.confirm(finding);
    const FindingList::Change change = result_.findings.add(finding);
    if (change.kept) {
      const std::string signature = finding.signature.text();
      result_.evidence.erase(signature);
      store([&] { result_.evidence[signature] = store_.save(finding, change.superseded); });
    }
    if (!finding.flaky && !any_covers(found_, finding.signature)) {
      found_.push_back(finding.signature);
      for (const JobSlot& job : jobs_) {
        job.state().found.add(finding.signature);
      }
    }
  }

  void report_progress() {
    result_.tally = {};
    for (const JobSlot& job : jobs_) {
      const Tally& tally = job.state().tally;
      result_.tally.inputs += tally.inputs;
      result_.tally.scenarios += tally.scenarios;
      result_.tally.failures += tally.failures;
      if (std::uint64_t& first = result_.tally.first_failure; tally.first_failure != 0) {
        first = first == 0 ? tally.first_failure : std::min(first, tally.first_failure);
      }
      result_.tally.reach.merge(tally.reach);
    }
    result_.seconds = std::chrono::duration<double>(Clock::now() - started_).count();
    if (result_.seconds >= next_collection_) {
      next_collection_ = result_.seconds + 1;
      store([&] { corpus_.collect(); });
    }
    // Coverage grows fastest at the start. A day's run gets about 500 samples.
    if (result_.seconds >= std::max(coverage_.seconds + 0.25, coverage_.seconds * 1.02)) {
      sample_coverage();
    }
    progress_(result_);
  }

  void sample_coverage() {
    for (const JobSlot& job : jobs_) {
      if (job.child && fs::exists(job.folder / "log")) {
        coverage_.read(read_file(job.folder / "log"));
      }
    }
    coverage_.seconds = result_.seconds;
    coverage_.scenarios = result_.tally.scenarios;
    result_.coverage.push_back(coverage_);
  }

  const CampaignOptions& options_;
  const std::function<void(const CampaignResult&)>& progress_;
  Triage triage_;
  FindingStore store_;
  bool in_process_;
  RaceSearch races_;
  Clock::duration time_in_races_{};
  std::vector<Signature> found_; ///< The known defects, and the new ones that are not flaky.
  Interruption interruption_;
  TemporaryFolder scratch_;
  WorkingCorpus corpus_;
  double next_collection_ = 0;
  bool cannot_store_ = false;
  CoverageSample coverage_;
  std::list<JobSlot> jobs_;
  Clock::time_point started_ = Clock::now();
  std::uint64_t launches_ = 0;
  CampaignResult result_;
};

} // namespace

CampaignResult run_campaign(const CampaignOptions& options,
                            const std::function<void(const CampaignResult&)>& progress) {
  return Campaign(options, progress).run();
}

} // namespace sendcheck::fuzz
