#include "fuzz/findings/record.h"

#include "support/errors.h"
#include "support/files.h"

#include <algorithm>
#include <charconv>
#include <sstream>

namespace sendcheck::fuzz {
namespace {

constexpr Traits any_traits = ~Traits{};
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string field(std::string_view key, const auto& values) {
  std::string text;
  for (const std::string& value : values) {
    text += (text.empty() ? ' ' + std::string(key) + '=' : ",") + value;
  }
  return text;
}

std::vector<std::string> names_of(Traits traits) {
  return traits == 0 ? std::vector<std::string>{} : split(spell(traits).substr(1), '-');
}

/// The words after "# record:", or nothing if the line is no part of a record.
std::optional<std::vector<std::string>> record_words(std::string_view line) {
  line.remove_prefix(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  std::istringstream stream{std::string(line)};
  char hash = 0;
  std::string word;
  if (!(stream >> hash >> word) || hash != '#' || word != "record:") {
    return {};
  }
  std::vector<std::string> words;
  while (stream >> word) {
    words.push_back(word);
  }
  // A person's comment may start in the same way.
  return !words.empty() && words.back().find('=') != std::string::npos ? std::optional(words)
                                                                       : std::nullopt;
}

Traits read_traits(const std::string& list) {
  Traits traits = 0;
  for (const std::string& name : split(list, ',')) {
    const std::optional<Traits> trait = trait_named(name);
    if (!trait) {
      throw InputError("unknown trait '" + name + '\'');
    }
    traits |= *trait;
  }
  return traits;
}

std::size_t read_number(const std::string& text) {
  std::size_t number = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number == 0) {
    throw InputError('\'' + text + "' is no number of steps");
  }
  return number;
}

void read_line(const std::vector<std::string>& words, Record& record) {
  Form form;
  Departure& departure = form.departure;
  for (const std::string& word : words) {
    const std::string key = word.substr(0, word.find('='));
    const std::string value = word.substr(std::min(word.size(), key.size() + 1));
    const std::vector<std::string> values = split(value, ',');
    if (key == "fails-at-step") {
      record.step = read_number(value) - 1;
    } else if (key == "fewest-steps") {
      record.fewest_steps = read_number(value);
    } else if (key == "excuses") {
      departure.how = value;
    } else if (key == "in") {
      departure.steps = {values.begin(), values.end()};
    } else if (key == "marks") {
      departure.marks = {values.begin(), values.end()};
    } else if (key == "signal") {
      departure.signal = value;
    } else if (key == "place") {
      departure.place = values;
    } else if (key == "history") {
      departure.history = read_traits(value);
    } else if (key == "needs") {
      form.needs = read_traits(value);
    } else if (key == "may-need") {
      form.may_need = value == "any" ? any_traits : read_traits(value);
    } else if (word == "inferred=yes") {
      form.is_inferred = true;
    } else {
      throw InputError("unknown field '" + key + '\'');
    }
  }
  if (!departure.how.empty()) {
    record.forms.push_back(form);
  } else if (form != Form{}) {
    throw InputError("'excuses' is missing");
  }
}

} // namespace

bool Record::add(const Form& form) {
  for (Form& own : forms) {
    if (const Form before = own; own.absorb(form)) {
      return own != before;
    }
  }
  Form wider = form;
  if (!forms.empty()) {
    forms.erase(std::remove_if(forms.begin() + 1, forms.end(),
                               [&](const Form& own) { return wider.absorb(own); }),
                forms.end());
  }
  forms.push_back(std::move(wider));
  return true;
}

std::string print(const Record& record) {
  std::string text = "# record: fails-at-step=" + std::to_string(record.step + 1);
  if (record.fewest_steps != 0) {
    text += " fewest-steps=" + std::to_string(record.fewest_steps);
  }
  for (const auto& [departure, needs, may_need, is_inferred] : record.forms) {
    text += "\n# record: excuses=" + departure.how + field("in", departure.steps) +
            field("marks", departure.marks) + field("signal", split(departure.signal, ',')) +
            field("place", departure.place) + field("history", names_of(departure.history)) +
            field("needs", names_of(needs)) +
            field("may-need",
                  may_need == any_traits ? std::vector<std::string>{"any"} : names_of(may_need)) +
            (is_inferred ? " inferred=yes" : "");
  }
  return text + '\n';
}

std::optional<Record> read_record(const std::filesystem::path& file, std::string_view text) {
  std::optional<Record> record;
  std::size_t number = 0;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    try {
      if (const auto words = record_words(line)) {
        read_line(*words, record ? *record : record.emplace());
      }
    } catch (const InputError& error) {
      throw InputError(file.string() + ':' + std::to_string(number) + ":1: " + error.what() +
                       " in the record. A later sendcheck may have written it");
    }
  }
  if (record && record->forms.empty()) {
    throw InputError(file.string() + ": the record does not say what it excuses");
  }
  return record;
}

std::string with_record(std::string_view text, const Record& record) {
  std::string rest;
  for (const std::string& line : split(text, '\n')) {
    rest += record_words(line) ? "" : line + '\n';
  }
  // At the end, where it moves no line that a message or a person may refer to.
  return rest + print(record);
}

} // namespace sendcheck::fuzz
