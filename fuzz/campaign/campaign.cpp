#include "fuzz/campaign/campaign.h"

#include "fuzz/campaign/finding_store.h"
#include "fuzz/campaign/target.h"
#include "fuzz/scenario_files.h"
#include "scenario/parser.h"
#include "scenario/parts.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/installation.h"

#include <csignal>
#include <list>
#include <set>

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
  SharedMemory tally;
  std::optional<std::uint64_t> runs;
  std::optional<Child> child = {};
  std::set<fs::path> examined = {};
};

class Campaign {
public:
  Campaign(const CampaignOptions& options,
           const std::function<void(const CampaignResult&)>& progress)
      : options_(options), progress_(progress), triage_(options.runtime),
        store_(options.out, options.runtime) {}

  CampaignResult run() && {
    std::error_code error;
    if (fs::create_directories(options_.corpus, error); error) {
      throw InputError("cannot create " + options_.corpus.string() + ": " + error.message());
    }
    for (unsigned index = 0; index < options_.jobs; ++index) {
      const fs::path folder = scratch_.path() / std::to_string(index);
      fs::create_directory(folder);
      JobSlot& job = jobs_.emplace_back(folder, SharedMemory(folder / "tally", sizeof(Tally)));
      if (options_.runs) {
        job.runs = *options_.runs / options_.jobs + (index < *options_.runs % options_.jobs);
      }
      start(job);
    }
    for (bool running = true; running;) {
      running = false;
      for (JobSlot& job : jobs_) {
        attend(job);
        running = running || job.child.has_value();
      }
      report_progress();
    }
    result_.interrupted = Interruption::happened();
    if (result_.tally.scenarios == 0) {
      result_.troubles.emplace_back("no scenario was run");
    }
    return std::move(result_);
  }

private:
  [[nodiscard]] Clock::duration time_left() const {
    return options_.time ? *options_.time - (Clock::now() - started_) : Clock::duration::max();
  }

  void start(JobSlot& job) {
    const std::uint64_t inputs = job.tally.as<Tally>().inputs;
    if (Interruption::happened() || time_left() <= 0s || (job.runs && inputs >= *job.runs)) {
      return;
    }
    Command command =
        target_command(options_.runtime.is_shipped() ? "dispatch" : "hosted", job.folder);
    // Recording each allocation's stack is a fifth of the run. Triage repeats a failure with them.
    command.environment = {"ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=16",
                           std::string(job_folder_variable) + '=' + job.folder.string(),
                           std::string(runtime_variable) + '=' + options_.runtime.text()};
    // libFuzzer takes seed 0 to mean "from the clock".
    const std::uint64_t seed = (options_.seed + 1'000'003 * launches_++) % 0x7fffffff + 1;
    auto& arguments = command.arguments;
    arguments.insert(arguments.end(),
                     {"-seed=" + std::to_string(seed), "-max_len=8192", "-mutate_depth=3",
                      "-reduce_inputs=0", options_.jobs > 1 ? "-reload=5" : "-reload=0"});
    if (job.runs) {
      arguments.push_back("-runs=" + std::to_string(std::min(*job.runs - inputs, 0x7fffffffUL)));
    }
    arguments.push_back(fs::absolute(options_.corpus));
    if (options_.use_seeds) {
      arguments.push_back(installation::corpus("seeds"));
    }
    job.child.emplace(command);
  }

  void attend(JobSlot& job) {
    if (!job.child) {
      return;
    }
    const bool stopping = Interruption::happened() || time_left() <= 0s;
    if (stopping) {
      job.child->send(SIGUSR1); // libFuzzer finishes its input, then exits.
    }
    const std::optional<Ending> ending = job.child->wait_for(50ms);
    if (!ending) {
      return;
    }
    job.child.reset();
    bool left_artifact = false;
    for (const fs::path& artifact : artifacts_in(job.folder)) {
      if (job.examined.insert(artifact).second) {
        left_artifact = true;
        examine(artifact, read_file(job.folder / "log"), *ending);
      }
    }
    const bool was_stopped = Interruption::happened() || (stopping && ending->signal == SIGUSR1);
    if (!ending->succeeded() && !left_artifact && !was_stopped) {
      result_.troubles.push_back("a job ended with " + ending->describe() +
                                 " and left no input:\n" + read_file(job.folder / "log"));
    } else {
      start(job);
    }
  }

  void examine(const fs::path& artifact, const std::string& log, Ending ending) {
    const std::string input = read_file(artifact);
    // On disk before triage begins, so that a kill during triage loses nothing.
    const fs::path kept = options_.out / "untriaged" / (content_hash(input) + ".scn");
    write_file(kept, input);
    auto parsed = scenario::parse(input);
    auto* scenario = std::get_if<scenario::Scenario>(&parsed);
    std::optional<Finding> finding;
    if (scenario != nullptr && reference::predict(*scenario, triage_.profile()).undefined.empty()) {
      finding = triage_.examine(*scenario, [this] { report_progress(); });
    }
    if (!finding && scenario != nullptr && artifact.filename().native().starts_with("crash-")) {
      const Verdict verdict{Symptom::crash, fault_in_log(log, ending), scenario->steps.size()};
      finding = Finding{"unrepeatable", std::move(*scenario), verdict, true, log};
    }
    if (!finding) {
      result_.troubles.push_back("a job stopped (" + fault_in_log(log, ending) + ") on " +
                                 kept.string() + ", which passes in a new process");
      return;
    }
    keep(std::move(*finding));
    std::error_code others_remain;
    fs::remove(kept);
    fs::remove(kept.parent_path(), others_remain);
  }

  void keep(Finding finding) {
    const auto rank = [](const Finding& any) {
      return std::pair(any.flaky, scenario::count_steps(any.minimal));
    };
    const auto earlier = result_.findings.find(finding.signature);
    if (earlier == result_.findings.end() || rank(finding) < rank(earlier->second)) {
      store_.save(finding);
      result_.findings.insert_or_assign(std::string(finding.signature), std::move(finding));
    }
  }

  void report_progress() {
    result_.tally = {};
    for (const JobSlot& job : jobs_) {
      const Tally& tally = job.tally.as<Tally>();
      result_.tally.inputs += tally.inputs;
      result_.tally.scenarios += tally.scenarios;
      result_.tally.reach.merge(tally.reach);
    }
    result_.seconds = std::chrono::duration<double>(Clock::now() - started_).count();
    progress_(result_);
  }

  const CampaignOptions& options_;
  const std::function<void(const CampaignResult&)>& progress_;
  Triage triage_;
  FindingStore store_;
  Interruption interruption_;
  TemporaryFolder scratch_;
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
