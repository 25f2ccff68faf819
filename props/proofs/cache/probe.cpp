#include "props/proofs/cache/probe.h"

#include "props/proofs/cache/runs.h"
#include "props/proofs/cache/table.h"
#include "props/proofs/cache/walk.h"
#include "props/proofs/report/assumptions.h"
#include "props/proofs/report/prove.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <elf.h>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

class EntryProver {
public:
  EntryProver(const Library& library, const Entry& entry, Solver& solver, Obstacles wanted)
      : library_(library), entry_(entry), solver_(solver), wanted_(wanted) {}

  EntryProof prove() && {
    const std::uint64_t start = library_.address_of(entry_.name);
    prove_case(EntryContract::Case::receiver, start);
    if (entry_.start == Entry::Start::object) {
      for (const std::uint64_t imp : prove_case(EntryContract::Case::nil, start)) {
        prove_case(EntryContract::Case::nil_imp, imp);
      }
    }
    return std::move(proof_);
  }

private:
  /// Gives the IMPs that the code returns for nil.
  std::set<std::uint64_t> prove_case(EntryContract::Case which, std::uint64_t start) {
    const EntryContract contract(library_, entry_, which);
    const Walk paths = walk(library_, contract, start);
    preamble_ = contract.preamble() + declare_bits("any", paths.arbitrary_count);
    proof_.bytes.insert(paths.bytes.begin(), paths.bytes.end());
    discharge(paths.demands);
    if (which == EntryContract::Case::receiver) {
      proof_.loop = paths.loop;
      require_exit(paths, EntryClaim::hit, "present");
      require_exit(paths, EntryClaim::miss, "(not present)");
    }
    return paths.returned_code;
  }

  [[nodiscard]] bool is_wanted(const std::string& obstacle) const {
    return wanted_ == Obstacles::first ? proof_.holds() : obstacle.empty();
  }

  bool can_hold(const std::string& formula, const std::string& question) {
    const Answer answer =
        solver_.check_script("QF_UFBV", preamble_ + without_layout("(assert " + formula + ")"));
    if (answer == Answer::gave_up) {
      throw Undecided(fmt::format("the solver reached its work limit on whether, in {}, {}",
                                  entry_.name, question));
    }
    return answer == Answer::satisfiable;
  }

  void discharge(const std::vector<Demand>& demands) {
    for (const Demand& demand : demands) {
      std::string& obstacle = proof_.obstacles[static_cast<std::size_t>(demand.claim)];
      if (is_wanted(obstacle) && can_hold("(not " + demand.formula + ")", demand.otherwise)) {
        obstacle = fmt::format("in {}, {}", entry_.name, demand.otherwise);
      }
    }
  }

  /// Assumptions that contradict each other would prove anything.
  void require_exit(const Walk& paths, EntryClaim claim, const char* outcome) {
    std::string any = "(or false false";
    for (const std::string& exit : paths.exits) {
      any += " " + exit;
    }
    std::string& obstacle = proof_.obstacles[static_cast<std::size_t>(claim)];
    if (is_wanted(obstacle) &&
        !can_hold(fmt::format("(and {} {}))", outcome, any), "a path ends")) {
      obstacle = fmt::format("in {}, no path ends that way", entry_.name);
    }
  }

  const Library& library_;
  const Entry& entry_;
  Solver& solver_;
  Obstacles wanted_;
  std::string preamble_;
  EntryProof proof_;
};

std::vector<Assumption> assumptions(const Library& library) {
  const char* cache_property = "tested by the property `cache-invariants`";
  std::vector<Assumption> all = {
      {"the mask is 16 * (capacity - 1) for a power of two up to 2^59, and the table is that long",
       cache_property},
      {"some bucket is empty", cache_property},
      {"a selector is in one bucket at most, with no empty bucket between its home and there",
       cache_property},
      {"a bucket's slot is readable and holds the IMP that the rules give, or the miss path",
       "tested by the properties `cache-invariants` and `runtime-against-model`"},
      {"the slow path finds the method, and follows the calling convention",
       "tested by the property `runtime-against-model`, and by convention_test"},
      {"the selector is not null; the receiver or objc_super, and its classes, are readable",
       "trusted: the sender's duty"},
      {is_first_release(library)
           ? "an object's first word is its class, with no tag or other bits in either pointer"
           : "unless a receiver is tagged, its first word is its class, with no other bits",
       "tested by the property `runtime-against-model`"},
      {"no other thread changes the cache during the probe",
       "trusted: the comments in runtime/asm argue that a change causes at worst a miss"},
      {"the loader puts the library at a multiple of 4096 and applies its relocations, packed ones "
       "too; nothing writes to the flushed slot or a forward slot after that",
       "trusted"}};
  if (library.machine == EM_X86_64) {
    all.push_back(
        {fmt::format("{} has its YMM bit just if the processor has AVX", symbol::vector_state),
         "tested by convention_test, on the processor that runs it"});
    all.push_back({"the x87 stack has room for the result of a send to nil",
                   "trusted: the convention leaves it empty at a call"});
  } else {
    all.push_back({"a slot's address is a multiple of 8, or the load with acquire traps",
                   "trusted: a slot is a pointer that the compiler aligns"});
  }
  if (!is_first_release(library)) {
    all.push_back({"a tagged receiver's tag has a class", "trusted: the sender's duty"});
  }
  if (library.symbols.contains(symbol::image_send)) {
    all.push_back({fmt::format("images are linked with the {} beside the library, and its jump is "
                               "bound to this library",
                               image_object),
                   "trusted"});
  } else if (library.machine == EM_X86_64 || !is_first_release(library)) {
    all.push_back({"an image's own objc_msgSend is right",
                   fmt::format("NOT PROVED: there is no {} beside the library", image_object)});
  }
  std::ranges::move(platform_assumptions(library.machine), std::back_inserter(all));
  return all;
}

LoopInvariant invariant_at(const Library& library, std::string place) {
  const SendConvention& convention = convention_of(library);
  const std::string& cursor =
      architecture_of(library.machine).registers[index_of(convention.cursor)].name;
  return {std::move(place),
          {cursor + (convention.cursor_is_address ? " = table + i" : " & mask = i")},
          {"i & ~mask = 0", "if the selector is at t: d(home, i) <= d(home, t)"},
          "d(i, e), where bucket e is empty"};
}

Obligation static_slots(const Library& library) {
  const bool hold =
      library.pointer_in(symbol::flushed_slot) == library.address_of(symbol::send_miss) &&
      library.pointer_in(symbol::forward_slot) == library.address_of(symbol::forward);
  return {"the flushed slot holds the miss path, and the forward slot _objc_msgForward", hold,
          hold ? "" : "a relocation says otherwise"};
}

void try_to_prove(const Library& library, QueryLog* log, Report& report) {
  Solver solver(log);
  std::vector<Obligation> obligations;
  for (const char* claim : claim_texts) {
    obligations.push_back({claim, true});
  }
  for (const Entry& entry : entries_of(library)) {
    const EntryProof proof = prove_entry(library, entry, solver);
    for (std::size_t claim = 0; claim < obligations.size(); ++claim) {
      if (obligations[claim].proved && !proof.obstacles[claim].empty()) {
        obligations[claim] = {claim_texts[claim], false, proof.obstacles[claim]};
      }
    }
    report.entries.emplace_back(entry.name);
    if (proof.loop && report.invariants.empty()) {
      report.invariants = {invariant_at(library, *proof.loop + ", and likewise in each entry")};
    }
  }
  report.obligations = std::move(obligations);
  report.obligations.push_back(static_slots(library));
  std::ranges::move(prove_table_lemmas(log), std::back_inserter(report.obligations));
  report.legend = "i is a bucket's offset, and d(x, y) = (y - x) & mask";
  report.assumptions = assumptions(library);
  report.conclude(fmt::format("{} {} entries hit, miss, end and keep registers, for every capacity",
                              report.entries.size(), architecture_of(library.machine).name));
}

} // namespace

EntryProof prove_entry(const Library& library, const Entry& entry, Solver& solver,
                       Obstacles wanted) {
  return EntryProver(library, entry, solver, wanted).prove();
}

Report prove_cache_probe(const std::filesystem::path& runtime_library, bool keep_queries) {
  const std::string subject =
      fmt::format("{} in {}", cache_probe_subject, runtime_library.filename().string());
  return timed_report(subject, [&](Report& report) {
    const Library library = read_runtime(runtime_library);
    architecture_of(library.machine);
    if (const auto failure = find_failing_run(library, entries_of(library))) {
      report.verdict = Verdict::refuted;
      report.summary = *failure;
    } else {
      try_to_prove(library, keep_queries ? &report.queries : nullptr, report);
    }
  });
}

} // namespace sendcheck::proofs
