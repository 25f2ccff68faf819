#include "props/properties/round_trip.h"

#include "scenario/parser.h"
#include "scenario/parts.h"
#include "scenario/printer.h"

#include <algorithm>
#include <set>
#include <utility>

namespace sendcheck::props {

using namespace scenario;

namespace {

template <class Id>
void renumber(Id& id, const std::vector<std::string>& old_names, std::vector<std::string>& names) {
  if (!is_named(id)) {
    return;
  }
  const std::string& name = old_names[index_of(id)];
  id = id_at<Id>(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
  if (index_of(id) == names.size()) {
    names.push_back(name);
  }
}

template <class Visit>
void for_each_id(Step& step, Visit visit) {
  for_each_part(step.action, visit);
  if (step.expected) {
    for (OutcomeItem& item : *step.expected) {
      visit(item.imp);
      visit(item.self);
    }
  }
}

void define_missing_classes(Scenario& scenario) {
  std::set<ClassId> missing;
  for_each_step(scenario, [&](Step& step) {
    for_each_id(step, Overloaded{[&](ClassId& id) { missing.insert(id); }, [](ImpId&) {}});
  });
  for_each_step(scenario, [&](Step& step) { missing.erase(defined_by(step.action)); });
  for (const ClassId id : missing) {
    if (is_named(id)) {
      scenario.steps.push_back({LoadClass{id}});
    }
  }
}

class Restyler {
public:
  explicit Restyler(std::span<const std::size_t> choices) : choices_(choices) {}

  std::string restyle(std::string_view printed) {
    text_ = pick({"", "\ufeff", "SendCheck 1\n", "# sendcheck 2\r\n"});
    while (!printed.empty()) {
      const std::size_t length = std::max<std::size_t>(1, printed.find_first_of(" \n;=()"));
      const bool is_arrow = printed.starts_with("=>");
      append(printed.substr(0, is_arrow ? 2 : length));
      printed.remove_prefix(is_arrow ? 2 : length);
    }
    if (next() % 2 == 1 && text_.ends_with('\n')) {
      text_.pop_back();
    }
    return text_;
  }

private:
  std::size_t next() { return choices_.empty() ? 0 : choices_[used_++ % choices_.size()]; }

  const char* pick(std::initializer_list<const char*> options) {
    return options.begin()[next() % options.size()];
  }

  void append(std::string_view token) {
    if (token == " ") {
      text_ += pick({" ", "\t", "   ", " \t ", "\u00a0", "\u3000"});
      return;
    }
    const bool starts_step = std::exchange(at_step_, token == "\n" || token == ";" || token == "{");
    if (token == "\n") {
      text_ += pick({"", " ", "# class X {", " # \u00e9 => ;"});
      text_ += pick({"\n", "\r\n", "\r", "\n\n\t", "\r\n \r\n"});
    } else if (is_one_of(token, {";", "=", "(", ")", "=>"})) {
      text_ += pick({"", " "});
      text_ += token;
      text_ += pick({"", "\t"});
    } else if (starts_step ||
               is_one_of(token, {"nil", "self", "yes", "no", "forward", "-$sel", "+$sel"})) {
      for (const char letter : token) {
        const bool raises = letter >= 'a' && letter <= 'z' && next() % 2 == 1;
        text_ += raises ? static_cast<char>(letter - 'a' + 'A') : letter;
      }
    } else {
      text_ += token;
    }
  }

  static bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, token) != words.end();
  }

  std::span<const std::size_t> choices_;
  std::size_t used_ = 0;
  std::string text_;
  bool at_step_ = true;
};

} // namespace

Scenario as_written(Scenario scenario) {
  define_missing_classes(scenario);
  const Names old = std::exchange(scenario.names, {});
  Names& names = scenario.names;
  const Overloaded number{
      [&](ClassId& id) { renumber(id, old.classes, names.classes); },
      [&](SelectorId& id) { renumber(id, old.selectors, names.selectors); },
      [&](ImpId& id) { renumber(id, old.imps, names.imps); },
  };
  for (Body& body : scenario.bodies) {
    number(body.imp);
    for (Step& step : body.steps) {
      for_each_id(step, number);
    }
  }
  for (Step& step : scenario.steps) {
    for_each_id(step, number);
  }
  return scenario;
}

std::string restyle(std::string_view printed, std::span<const std::size_t> choices) {
  return Restyler(choices).restyle(printed);
}

Judgement reads_as(const std::string& text, const Scenario& expected) {
  const auto parsed = parse(text);
  if (const auto* refusal = std::get_if<Refusal>(&parsed)) {
    return Violation{"the text is refused", std::to_string(refusal->position.line) + ':' +
                                                std::to_string(refusal->position.column) + ": " +
                                                refusal->cause};
  }
  if (std::get<Scenario>(parsed) != expected) {
    return Violation{"the text reads as another scenario",
                     "read as:\n" + print(std::get<Scenario>(parsed))};
  }
  return {};
}

} // namespace sendcheck::props
