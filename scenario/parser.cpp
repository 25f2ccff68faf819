#include "scenario/parser.h"

#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/shape_text.h"
#include "scenario/spelling.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>
#include <utility>

namespace sendcheck::scenario {
namespace {

std::string quote(std::string_view word) {
  return '\'' + std::string(word) + '\'';
}

class Parser {
public:
  explicit Parser(const Names& known)
      : scenario_{known, {}, {}}, classes_(table_of(known.classes)),
        selectors_(table_of(known.selectors)), imps_(table_of(known.imps)),
        class_states_(known.classes.size(), {{}, true}) {}

  std::variant<Scenario, Refusal> parse(std::string_view text) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
      return Refusal{{1, 1}, "the file is UTF-16; save it as UTF-8"};
    }
    if (text.starts_with("\ufeff")) {
      text.remove_prefix(3);
    }
    for (std::uint32_t number = 1; !text.empty(); ++number) {
      std::size_t length = 0;
      while (length < text.size() && text[length] != '\n' && text[length] != '\r') {
        ++length;
      }
      in_ = Scanner(text.substr(0, length), number);
      refuse_separator(text.substr(0, length));
      line();
      if (in_.error()) {
        return Refusal{in_.error()->position,
                       in_.error()->cause + typing_advice(text.substr(0, length))};
      }
      text.remove_prefix(length);
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    }
    if (auto refusal = find_unknown_class()) {
      return *refusal;
    }
    return std::move(scenario_);
  }

private:
  using Table = std::unordered_map<std::string_view, std::size_t>;

  static Table table_of(const std::vector<std::string>& names) {
    Table table;
    std::ranges::for_each(names,
                          [&](const std::string& name) { table.emplace(name, table.size()); });
    return table;
  }

  // An editor shows a new line there, so a comment would hide the steps after it.
  void refuse_separator(std::string_view text) {
    if (text.find("\u2028") != text.npos || text.find("\u2029") != text.npos) {
      in_.fail(in_.position(), "the line holds U+2028 or U+2029; end lines with LF or CRLF");
    }
  }

  void line() {
    if (in_.at_end()) {
      return;
    }
    const Position start = in_.position();
    const std::string_view word = in_.word();
    if (is_keyword(word, "sendcheck")) {
      format(start);
    } else if (is_keyword(word, "imp")) {
      body(start);
    } else {
      Step step = is_keyword(word, "thread") ? concurrent_step(start)
                                             : Step{action(word, start), {}, start};
      if (in_.accept("=>")) {
        step.expected = outcome();
      }
      mark_used(step.action);
      scenario_.steps.push_back(std::move(step));
    }
    if (!in_.at_end()) {
      in_.fail_expecting("the end of the step");
    }
    past_first_step_ = true;
  }

  // thread N [stop N | stop near N | stop any | preempt [near] N... | preempt any]: STEP
  Step concurrent_step(Position start) {
    Step step{Return{}, {}, start, ordinal("a thread's number", limits::threads)};
    if (accept_keyword("stop")) {
      const bool is_near = accept_keyword("near");
      step.stop = !is_near && accept_keyword("any")
                      ? any_stop
                      : ordinal("an instruction's number", limits::stop);
      step.likely_stop = is_near ? std::exchange(step.stop, any_stop) : no_stop;
    } else if (accept_keyword("preempt")) {
      preemptions(step);
    }
    stops_ = stops_ || step.stop != no_stop;
    preempts_ = preempts_ || step.is_preempted();
    if (stops_ && preempts_) {
      in_.fail(start, "a scenario can have 'stop' or 'preempt', but not both");
    } else if (step.stop == any_stop && std::exchange(explores_, true)) {
      in_.fail(start, "only one step of a scenario can have 'stop any' or 'stop near'");
    } else if (!in_.accept(":")) {
      in_.fail_expecting("':' and the thread's step");
    }
    const Position where = in_.position();
    step.action = action(in_.word(), where);
    return step;
  }

  void preemptions(Step& step) {
    const bool is_near = accept_keyword("near");
    step.explores_preemptions = is_near || accept_keyword("any");
    if (step.explores_preemptions && !is_near) {
      return;
    }
    std::size_t count = 0;
    do {
      const Position where = in_.position();
      const std::uint32_t place = ordinal("a meeting place's number", limits::stop);
      if (count == step.preemptions.size() || (count > 0 && place <= step.preemptions[count - 1])) {
        return in_.fail(where, "a step has at most three preemptions, in rising order");
      }
      step.preemptions[count++] = place;
    } while (!in_.sees(":") && !in_.at_end() && !in_.error());
  }

  std::uint32_t ordinal(const std::string& what, std::size_t most) {
    const Position where = in_.position();
    const std::uint64_t value = number(what);
    if (value < 1 || value > most) {
      in_.fail(where, what + " must be from 1 to " + std::to_string(most));
    }
    return static_cast<std::uint32_t>(value);
  }

  bool accept_keyword(std::string_view keyword) {
    Scanner ahead = in_;
    const bool is_next = is_keyword(ahead.word(), keyword);
    if (is_next) {
      in_ = ahead;
    }
    return is_next;
  }

  void format(Position start) {
    const Position where = in_.position();
    const std::uint64_t version = number("a format number");
    if (past_first_step_) {
      in_.fail(start, "'sendcheck' names the format, and must be the first step");
    } else if (version != format_version) {
      in_.fail(where, "this is format " + std::to_string(version) +
                          ", and this release of sendcheck reads format " +
                          std::to_string(format_version));
    }
  }

  Action action(std::string_view word, Position start) {
    check_limit(++step_count_, limits::steps, "steps");
    for (const Facts& facts : step_table.rows) {
      if (is_keyword(word, facts.keyword)) {
        return fields(static_cast<StepKind>(&facts - step_table.rows.data()));
      }
    }
    if (word.empty()) {
      in_.fail_expecting("a step");
    } else if (is_keyword(word, "imp") || is_keyword(word, "sendcheck") ||
               is_keyword(word, "thread")) {
      in_.fail(start, quote(word) + " cannot stand inside a " + (in_body_ ? "body" : "thread"));
    } else {
      std::vector<std::string_view> known{"imp", "sendcheck", "thread"};
      for (const Facts& facts : step_table.rows) {
        known.push_back(facts.keyword);
      }
      in_.fail(start, "unknown step " + quote(word) + suggestion(word, known));
    }
    return Return{};
  }

  Action fields(StepKind kind) {
    if (facts_of(kind).needs_body) {
      require_body(in_.position(), facts_of(kind).keyword);
    }
    Action read = blank(kind);
    for_each_field(read, Overloaded{[&](ClassId& id, Role role) { id = class_as(role); },
                                    [&](Method& field) { field = method(); },
                                    [&](Entry& field) { field = entry(); },
                                    [&](ImpId& id) { id = imp(); },
                                    [&](CallShape& field) { field = read_shape(in_); },
                                    [&](std::vector<Entry>& field) { field = list(); },
                                    [&](std::vector<SelectorId>& ids) { ids = selector_list(); },
                                    [&](std::uint32_t& count) { count = selector_count(); },
                                    [&](bool& field) { field = yes_or_no(); }});
    return read;
  }

  void body(Position start) {
    Body body{imp(), {}};
    if (in_.error()) {
      return;
    }
    const std::string name = quote(scenario_.names[body.imp]);
    if (imp_states_[index_of(body.imp)].body) {
      in_.fail(start, name + " already has a body");
    } else if (imp_states_[index_of(body.imp)].used) {
      in_.fail(start, "the body of " + name + " must come before its first use");
    } else if (!in_.accept("{")) {
      in_.fail_expecting("'{'");
    }
    in_body_ = true;
    while (!in_.error() && !in_.accept("}")) {
      const Position where = in_.position();
      if (in_.at_end()) {
        in_.fail_expecting("'}' (a body stands on one line)");
      } else if (!in_.accept(";")) {
        body.steps.push_back({action(in_.word(), where), {}, where});
        if (in_.sees("=>")) {
          in_.fail(in_.position(), "'=>' belongs on a top-level step, and covers nested ones");
        } else if (!in_.sees(";") && !in_.sees("}") && !in_.at_end()) {
          in_.fail_expecting("';' or '}'");
        }
      }
    }
    in_body_ = false;
    imp_states_[index_of(body.imp)].body = scenario_.bodies.size();
    scenario_.bodies.push_back(std::move(body));
  }

  // An IMP is in use once a top-level step installs it, or installs one whose body might.
  void mark_used(const Action& top_level) {
    std::vector<const Action*> pending;
    const auto use = [&](ImpId id) {
      if (!is_named(id) || std::exchange(imp_states_[index_of(id)].used, true)) {
        return;
      }
      if (const auto body = imp_states_[index_of(id)].body) {
        for (const Step& step : scenario_.bodies[*body].steps) {
          pending.push_back(&step.action);
        }
      }
    };
    for_each_part(top_level, use);
    while (!pending.empty()) {
      const Action* next = pending.back();
      pending.pop_back();
      for_each_part(*next, use);
    }
  }

  Outcome outcome() {
    using Kind = OutcomeItem::Kind;
    Outcome items;
    while (!in_.at_end()) {
      check_limit(++entry_count_, limits::entries, "entries");
      const std::string_view word = in_.long_word();
      OutcomeItem item{reserved_word(word).value_or(Kind::imp)};
      if (word.empty()) {
        in_.fail_expecting("an IMP, forward, nil, yes or no");
      } else if (item.kind == Kind::imp) {
        item.imp = intern_imp(word);
      }
      if (item.kind <= Kind::forward && in_.accept("(")) {
        item.self = known_class();
        if (!in_.accept(")")) {
          in_.fail_expecting("')'");
        }
      }
      items.push_back(item);
    }
    return items;
  }

  static std::optional<OutcomeItem::Kind> reserved_word(std::string_view word) {
    using Kind = OutcomeItem::Kind;
    for (const auto& [name, kind] : {std::pair{"forward", Kind::forward},
                                     {"nil", Kind::nil},
                                     {"yes", Kind::yes},
                                     {"no", Kind::no}}) {
      if (is_keyword(word, name)) {
        return kind;
      }
    }
    return {};
  }

  ClassId class_or_nil() {
    const Position where = in_.position();
    const std::string_view word = in_.word();
    if (word.empty()) {
      in_.fail_expecting("a class");
      return no_class;
    }
    if (is_keyword(word, "nil")) {
      return no_class;
    }
    if (is_keyword(word, "self")) {
      require_body(where, "self");
      return self_class;
    }
    const std::size_t index = intern(classes_, scenario_.names.classes, word);
    if (index == class_states_.size()) {
      class_states_.push_back({where});
      check_limit(class_states_.size(), limits::classes, "classes");
    }
    return id_at<ClassId>(index);
  }

  ClassId known_class() {
    const Position where = in_.position();
    const ClassId id = class_or_nil();
    if (id == no_class) {
      in_.fail(where, "this step needs a class, not nil");
    }
    return id;
  }

  ClassId new_class() {
    const Position where = in_.position();
    const ClassId id = known_class();
    if (is_named(id)) {
      class_states_[index_of(id)].defined = true;
    } else {
      in_.fail(where, "'self' cannot name a new class");
    }
    return id;
  }

  ClassId class_as(Role role) {
    if (follows_colon(role) && !in_.accept(":")) {
      if (!may_be_left_out(role)) {
        in_.fail_expecting(role == Role::new_superclass ? "':' and the new superclass"
                                                        : "':' and the object's class");
      }
      return no_class;
    }
    return role == Role::fresh || role == Role::fresh_object             ? new_class()
           : role == Role::subject_or_nil || role == Role::object_or_nil ? class_or_nil()
                                                                         : known_class();
  }

  Method method() {
    const Side side = in_.accept("+") ? Side::meta : Side::instance;
    if (side == Side::instance && !in_.accept("-")) {
      in_.fail_expecting("-selector or +selector");
    }
    const Position where = in_.position();
    const std::string_view word = in_.long_word();
    if (word.empty()) {
      in_.fail_expecting("a selector");
    } else if (is_keyword(word, "$sel")) {
      require_body(where, "$sel");
      return {side, current_selector};
    }
    const std::size_t index = intern(selectors_, scenario_.names.selectors, word);
    check_limit(selectors_.size() - fixed_selector_count, limits::selectors, "selectors");
    return {side, id_at<SelectorId>(index)};
  }

  ImpId imp() {
    const Position where = in_.position();
    const std::string_view word = in_.long_word();
    if (word.empty()) {
      in_.fail_expecting("an IMP name");
    } else if (reserved_word(word)) {
      in_.fail(where, quote(word) + " is a word of outcomes, and cannot name an IMP");
    }
    return intern_imp(word);
  }

  ImpId intern_imp(std::string_view word) {
    const std::size_t index = intern(imps_, scenario_.names.imps, word);
    imp_states_.resize(imps_.size());
    check_limit(imps_.size(), limits::imps, "IMPs");
    return id_at<ImpId>(index);
  }

  Entry entry() {
    check_limit(++entry_count_, limits::entries, "entries");
    const Method name = method();
    if (in_.sees("=>") || !in_.accept("=")) {
      in_.fail_expecting("'=' and an IMP");
    }
    return {name, imp()};
  }

  bool at_step_end() { return in_.at_end() || in_.sees("=>") || in_.sees(";") || in_.sees("}"); }

  std::vector<Entry> list() {
    std::vector<Entry> entries;
    while (!at_step_end()) {
      entries.push_back(entry());
    }
    return entries;
  }

  std::vector<SelectorId> selector_list() {
    std::vector<SelectorId> selectors;
    while (!at_step_end()) {
      check_limit(++entry_count_, limits::entries, "entries");
      selectors.push_back(method().selector);
    }
    return selectors;
  }

  std::uint64_t number(std::string_view what) {
    Scanner ahead = in_;
    const std::string_view word = ahead.word();
    // A number too large to hold stays at the maximum, which is past every limit.
    std::uint64_t value = UINT64_MAX;
    if (word.empty() || std::from_chars(word.begin(), word.end(), value).ptr != word.end()) {
      in_.fail_expecting(what);
      return 0;
    }
    in_ = ahead;
    return value;
  }

  std::uint32_t selector_count() {
    const Position where = in_.position();
    const std::uint64_t count = number("a count");
    if (count > limits::selectors) {
      in_.fail(where, "more than " + std::to_string(limits::selectors) + " selectors");
    }
    return static_cast<std::uint32_t>(count);
  }

  bool yes_or_no() {
    const bool is_yes = accept_keyword("yes");
    if (!is_yes && !accept_keyword("no")) {
      in_.fail_expecting("yes or no");
    }
    return is_yes;
  }

  void require_body(Position where, std::string_view word) {
    if (!in_body_) {
      in_.fail(where, quote(word) + " has a meaning only inside an imp body");
    }
  }

  void check_limit(std::size_t count, std::size_t limit, const char* what) {
    if (count > limit) {
      in_.fail(in_.position(), "more than " + std::to_string(limit) + ' ' + what);
    }
  }

  static std::size_t intern(Table& table, std::vector<std::string>& names, std::string_view word) {
    const auto [slot, is_new] = table.try_emplace(word, names.size());
    if (is_new) {
      names.emplace_back(word);
    }
    return slot->second;
  }

  [[nodiscard]] std::optional<Refusal> find_unknown_class() const {
    std::vector<std::string_view> defined;
    std::optional<std::size_t> unknown;
    for (std::size_t index = 0; index < class_states_.size(); ++index) {
      if (class_states_[index].defined) {
        defined.emplace_back(scenario_.names.classes[index]);
      } else if (!unknown) {
        unknown = index;
      }
    }
    if (!unknown) {
      return {};
    }
    const std::string& name = scenario_.names.classes[*unknown];
    return Refusal{class_states_[*unknown].first_use,
                   "unknown class " + quote(name) + suggestion(name, defined)};
  }

  struct ClassState {
    Position first_use;
    bool defined = false;
  };
  struct ImpState {
    std::optional<std::size_t> body;
    bool used = false;
  };

  Scenario scenario_;
  Scanner in_{{}, 0};
  Table classes_, selectors_, imps_;
  std::vector<ClassState> class_states_;
  std::vector<ImpState> imp_states_;
  std::size_t step_count_ = 0;
  std::size_t entry_count_ = 0;
  bool past_first_step_ = false;
  bool in_body_ = false;
  bool explores_ = false;
  bool stops_ = false, preempts_ = false;
};

} // namespace

std::variant<Scenario, Refusal> parse(std::string_view text, const Names& known) {
  return Parser(known).parse(text);
}

Scenario parse_or_empty(std::string_view text) {
  auto parsed = parse(text);
  return parsed.index() == 0 ? std::get<Scenario>(std::move(parsed)) : Scenario{};
}

} // namespace sendcheck::scenario
