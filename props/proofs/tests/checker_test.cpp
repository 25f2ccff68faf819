// The checker must reject every certificate that is not a proof, whoever wrote it.
#include "props/proofs/guess/inference.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/run/samples.h"
#include "props/proofs/tests/verdict.h"

namespace sendcheck::proofs {
namespace {

Search search_for(const std::string& symbol, const char* file = "x86_64-gcc-O0.o") {
  return {lift(read_code(sample(file), symbol)), {.stride = 24}};
}

Certificate inferred_for(const Search& search) {
  Solver solver;
  const auto never_stops = [](const Failure&) { return false; };
  return infer_certificate(search, sample_inputs(search.program, search.contract), solver,
                           never_stops)
      .certificate;
}

bool is_accepted(const Search& search, const Certificate& certificate) {
  static Solver solver(SIZE_MAX);
  return check_certificate(search, certificate, solver).failures.empty();
}

class Checker : public testing::TestWithParam<std::string> {
protected:
  bool accepts_with(std::size_t node, const std::function<void(Cut&)>& change) const {
    Certificate changed = certificate;
    change(changed.at(node));
    return is_accepted(search, changed);
  }

  Search search = search_for(GetParam());
  Certificate certificate = inferred_for(search);
};

INSTANTIATE_TEST_SUITE_P(Searches, Checker,
                         testing::Values("low_high", "probe_unedited", "low_high_inclusive"));

TEST_P(Checker, RejectsAFalseFact) {
  ASSERT_TRUE(is_accepted(search, certificate));
  for (const auto& [node, cut] : certificate) {
    // Each is false on some run, though the first two would prove anything.
    std::vector<Formula> falsehoods = {less(0, 0), less(ghost::count, 0),
                                       less(ghost::count, power_of_two(32) - 1),
                                       less(ghost::key, power_of_two(64) - 1)};
    for (const auto& [reg, role] : cut.roles) {
      if (role.unit != 0) {
        falsehoods.push_back(negation(same(ghost::counter(reg), 1'000'000)));
      }
    }
    for (const Formula& falsehood : falsehoods) {
      EXPECT_FALSE(accepts_with(node, [&](Cut& changed) { changed.facts.push_back(falsehood); }));
    }
  }
}

TEST_P(Checker, RejectsAWrongRoleOrRank) {
  for (const auto& [node, cut] : certificate) {
    for (const auto& each : cut.roles) {
      EXPECT_FALSE(
          accepts_with(node, [&](Cut& changed) { changed.roles[each.first].base.constant += 1; }));
    }
    EXPECT_FALSE(accepts_with(node, [](Cut& changed) {
      for (Linear& part : changed.rank) {
        part = part.is_constant() ? part : -1 * part;
      }
    }));
  }
}

// For `low_high`, with the facts that a person would write. Each of them is needed.
class WrittenCertificate : public testing::Test {
protected:
  WrittenCertificate() {
    std::map<std::string, Linear> counters;
    for (const auto& [reg, role] : cut().roles) {
      counters[search.program.info(reg).name] = ghost::counter(reg);
    }
    // GCC gives locals their slots in order, from the top of the frame.
    const Linear low = counters.at("stack[-12]"), high = counters.at("stack[-16]");
    cut().facts = {at_most(low, ghost::lower), at_most(ghost::lower, high),
                   at_most(high, ghost::count)};
    cut().rank = {high - low};
  }

  Cut& cut() { return certificate.begin()->second; }

  Search search = search_for("low_high");
  Certificate certificate = inferred_for(search);
};

TEST_F(WrittenCertificate, IsRejectedWithoutAnyOneOfItsFacts) {
  ASSERT_TRUE(is_accepted(search, certificate));
  const std::vector<Formula> facts = cut().facts;
  for (std::ptrdiff_t dropped = 0; dropped < std::ssize(facts); ++dropped) {
    cut().facts = facts;
    cut().facts.erase(cut().facts.begin() + dropped);
    EXPECT_FALSE(is_accepted(search, certificate)) << dropped;
  }
}

TEST_F(WrittenCertificate, IsRejectedWithoutItsRankOrAFixedRole) {
  const Cut whole = cut();
  cut().rank.clear();
  EXPECT_FALSE(is_accepted(search, certificate));
  for (const auto& [reg, role] : whole.roles) {
    cut() = whole;
    cut().roles.erase(reg);
    EXPECT_TRUE(role.unit != 0 || !is_accepted(search, certificate))
        << search.program.info(reg).name;
  }
}

TEST_F(WrittenCertificate, MustBeWellFormed) {
  EXPECT_THROW(is_accepted(search, {}), Undecided);
  const Cut whole = cut();
  const Variable of_a_path{Path::first_fresh_variable}, of_no_role = ghost::counter(Register{31});
  for (const Variable stray : {of_a_path, of_no_role}) {
    cut() = whole;
    cut().facts.push_back(less(stray, 0));
    EXPECT_THROW(is_accepted(search, certificate), Undecided);
    cut() = whole;
    cut().rank = {stray};
    EXPECT_THROW(is_accepted(search, certificate), Undecided);
    cut() = whole;
    cut().roles.begin()->second.base = stray;
    EXPECT_THROW(is_accepted(search, certificate), Undecided);
  }
}

// Runs would turn these away before the checker saw them.
TEST(CheckerAlone, RejectsWhatIsInferredForAWrongSearch) {
  for (const char* symbol :
       {"probe_no_rewind", "probe_count_kept", "probe_rewind_past_first", "probe_signed_keys",
        "never_narrows", "low_high_overflow", "probe_narrow_offset", "probe_blind_to_long_lists"}) {
    const Search search = search_for(symbol, "aarch64-gcc-O2.o");
    Solver solver;
    const Inference inference =
        infer_certificate(search, short_inputs(search.contract, 9), solver,
                          [](const Failure& each) { return each.claim < Claim::roles; });
    EXPECT_FALSE(is_accepted(search, inference.certificate)) << symbol;
  }
}

} // namespace
} // namespace sendcheck::proofs
