#include "props/proofs/check/categories.h"

#include "props/proofs/check/lemmas.h"
#include "props/proofs/report/prove.h"

#include <array>

namespace sendcheck::proofs {
namespace {

// Lists are numbered by age, the oldest 0. Entry i of list l was written with the selector
// (written l i). Sorting puts it at (moved l i), and what it puts at j was written at (origin l j).
// The search of list l gives (found l), and the runtime takes its answer from list `chosen`; both
// are -1 for none.
constexpr const char* any_class = R"(
  (declare-const lists Int) (declare-fun size (Int) Int) (declare-fun written (Int Int) Int)
  (declare-fun moved (Int Int) Int) (declare-fun origin (Int Int) Int)
  (declare-const key Int) (declare-fun found (Int) Int) (declare-const chosen Int)
)";

// Three lists, each written [1, 0, 1] and sorted to [0, 1, 1].
constexpr const char* one_class = R"(
  (assert (and (= lists 3) (= key 1) (= chosen 2)))
  (assert (forall ((l Int)) (= (size l) 3)))
  (assert (forall ((l Int)) (= (found l) 1)))
  (assert (forall ((l Int) (i Int)) (= (written l i) (ite (= i 1) 0 1))))
  (assert (forall ((l Int) (i Int)) (= (moved l i) (ite (= i 2) 2 (- 1 i)))))
  (assert (forall ((l Int) (j Int)) (= (origin l j) (ite (= j 2) 2 (- 1 j)))))
)";

// `model_picks` is find_own in reference/model/hierarchy.cpp: the newest list that has the
// selector, and in it the first entry as written.
constexpr const char* definitions = R"(
  (define-fun entry ((l Int) (i Int)) Bool (and (<= 0 l) (< l lists) (<= 0 i) (< i (size l))))
  (define-fun sorted ((l Int) (j Int)) Int (written l (origin l j)))
  (define-fun matches ((l Int) (i Int)) Bool (and (entry l i) (= (written l i) key)))
  (define-fun model_picks ((l Int) (i Int)) Bool
    (and (matches l i)
         (forall ((m Int) (k Int)) (=> (matches m k) (or (< m l) (and (= m l) (<= i k)))))))
  (declare-const some_list Int) (declare-const some_entry Int)
)";

constexpr std::array theorems = {
    Lemma{"the first match in the first list that has one is the method that the model picks",
          "(distinct chosen (- 1))", "(model_picks chosen (origin chosen (found chosen)))"},
    Lemma{"if no search finds a match, the model picks nothing", "(= chosen (- 1))",
          "(not (matches some_list some_entry))"}};

} // namespace

std::vector<Premise> category_premises() {
  const char* sort_property = "tested by the property `sort-stability`";
  return {
      {{"sorting a list neither adds nor loses an entry", sort_property},
       R"((and (forall ((l Int) (j Int)) (! (=> (entry l j) (entry l (origin l j))) :pattern ((origin l j))))
               (forall ((l Int) (i Int))
                 (! (=> (entry l i) (and (entry l (moved l i)) (= (origin l (moved l i)) i)))
                    :pattern ((written l i))))))"},
      {{"sorting is stable: duplicates keep their written order", sort_property},
       R"((forall ((l Int) (j Int) (k Int))
            (=> (and (entry l j) (entry l k) (< j k) (= (sorted l j) (sorted l k)))
                (< (origin l j) (origin l k)))))"},
      {{"searching a list gives its first match, or null if it has none",
        "proved of sendcheck_find_method and sendcheck_find_method_branchless; runtime_test tests "
        "the scan of longer entries"},
       R"((and (forall ((l Int))
                 (=> (and (<= 0 l) (< l lists) (distinct (found l) (- 1)))
                     (and (entry l (found l)) (= (sorted l (found l)) key))))
               (forall ((l Int) (j Int))
                 (=> (and (entry l j) (= (sorted l j) key)) (<= 0 (found l) j)))))"},
      {{"the runtime has the model's lists, and answers from the newest that has a match",
        "tested by the property `runtime-against-model`"},
       R"((and (or (= chosen (- 1)) (and (<= 0 chosen) (< chosen lists) (distinct (found chosen) (- 1))))
               (forall ((l Int)) (=> (and (< chosen l) (< l lists)) (= (found l) (- 1))))))"}};
}

std::vector<Obligation> prove_category_step(std::span<const Premise> premises, QueryLog* log) {
  Solver solver(log);
  std::string assumed = definitions;
  for (const Premise& premise : premises) {
    assumed += std::string("(assert ") + premise.formula + ")\n";
  }
  std::vector<Obligation> obligations;
  for (const Lemma& theorem : theorems) {
    obligations.push_back(theorem.prove(solver, "ALL", any_class + assumed));
  }
  obligations.push_back(expect("the assumptions can hold, with duplicates in each of several lists",
                               {solver.check_script("ALL", any_class + assumed + one_class)},
                               Answer::satisfiable));
  return obligations;
}

Report prove_categories(bool keep_queries) {
  return timed_report(categories_subject, [&](Report& report) {
    const std::vector<Premise> premises = category_premises();
    report.obligations = prove_category_step(premises, keep_queries ? &report.queries : nullptr);
    for (const Premise& premise : premises) {
      report.assumptions.push_back(premise.assumption);
    }
    report.conclude("searching the lists newest first picks the model's method, for any lists");
  });
}

} // namespace sendcheck::proofs
