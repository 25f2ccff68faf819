#include "props/proofs/check/lemmas.h"

namespace sendcheck::proofs {
namespace {

constexpr const char* any_list = "(declare-fun a (Int) Int)";
constexpr const char* list_of_pairs = "(define-fun a ((i Int)) Int (div i 2))";

constexpr const char* definitions = R"(
  (declare-const n Int) (declare-const key Int) (declare-const m Int)
  (declare-const L Int) (declare-const U Int)
  (define-fun sorted () Bool
    (forall ((i Int) (j Int)) (=> (and (<= 0 i) (<= i j) (< j n)) (<= (a i) (a j)))))
  (define-fun bounds ((length Int) (l Int) (u Int)) Bool
    (and (<= 0 l) (<= l u) (<= u length)
         (forall ((i Int)) (=> (and (<= 0 i) (< i length))
                               (and (= (< (a i) key) (< i l)) (= (<= (a i) key) (< i u)))))))
)";

// The other results, which are bounds, are L, U and U - 1 by definition.
constexpr std::array lemmas = {
    Lemma{"lemma: every sorted list has bounds L and U (by induction on its length)",
          "(and sorted (<= 0 m) (< m n) (bounds m L U))",
          "(and (bounds 0 0 0)"
          "     (bounds (+ m 1) (ite (< (a m) key) (+ m 1) L) (ite (<= (a m) key) (+ m 1) U)))"},
    Lemma{"lemma: the entries with the key are those from L up to, but without, U",
          "(and (bounds n L U) (<= 0 m) (< m n))", "(= (= (a m) key) (and (<= L m) (< m U)))"}};

} // namespace

Obligation expect(std::string claim, const std::vector<Answer>& answers, Answer wanted) {
  for (const Answer answer : answers) {
    if (answer != wanted) {
      return {std::move(claim), false,
              answer == Answer::gave_up ? "the solver reached its work limit" : "it is false"};
    }
  }
  return {std::move(claim), true};
}

Obligation Lemma::prove(Solver& solver, const char* logic, const std::string& context) const {
  const std::string script = context + "(assert " + premise + ")(assert (not " + conclusion + "))";
  return expect(claim, {solver.check_script(logic, script)}, Answer::unsatisfiable);
}

std::vector<Obligation> prove_lemmas(const Search& search, QueryLog* log) {
  Solver solver(log);
  std::vector<Obligation> obligations;
  std::vector<Answer> witnesses;
  for (const Lemma& lemma : lemmas) {
    const std::string premise = std::string(definitions) + "(assert " + lemma.premise + ")";
    obligations.push_back(lemma.prove(solver, "ALL", std::string(any_list) + definitions));
    witnesses.push_back(solver.check_script("ALL", list_of_pairs + premise + "(assert (= n 4))"));
  }
  // The precondition only limits the count from above, so the longest list vouches for the rest.
  solver.assume(Specification(search).precondition());
  const Formula longest = same(ghost::count, Integer{search.contract.longest()});
  witnesses.push_back(solver.check(same(ghost::count, 0)));
  witnesses.push_back(solver.check(all_of({longest, same(ghost::lower, ghost::upper)})));
  witnesses.push_back(
      solver.check(all_of({longest, same(Linear(ghost::lower) + ghost::count, ghost::upper)})));
  obligations.push_back(expect("the assumptions can hold, for empty lists and for the longest",
                               witnesses, Answer::satisfiable));
  return obligations;
}

} // namespace sendcheck::proofs
