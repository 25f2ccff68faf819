#include "fuzz/diagnosis/class_graph.h"

#include "support/child.h"
#include "support/escaping.h"
#include "support/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sendcheck::fuzz::evidence {

using namespace scenario;

namespace {

// Past these sizes a picture shows only what bears on the failure.
constexpr std::size_t most_holders = 40;
constexpr std::size_t most_rows = 16;

struct Colours {
  std::string_view line, fill;
};
constexpr Colours right{"#1a7f37", "#dafbe1"};
constexpr Colours wrong{"#cf222e", "#ffebe9"};

/// For an HTML-like label, in which Graphviz also expands backslashes, as in \N.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : markup_text(text)) {
    result.append(c == '\\' ? 2 : 1, c);
  }
  return result;
}

std::set<std::size_t> holders_shown(const Diagnosis& diagnosis) {
  const std::vector<Holder>& holders = diagnosis.holders;
  std::set<std::size_t> shown;
  for (const auto& place : {diagnosis.expected_method, diagnosis.actual_method}) {
    if (place) {
      shown.insert(place->holder);
    }
  }
  for (const auto& holder : {diagnosis.expected_holder, diagnosis.actual_holder}) {
    if (holder) {
      shown.insert(*holder);
    }
  }
  const auto offer = [&](std::optional<std::size_t> holder) {
    for (; holder && shown.size() < most_holders; holder = holders[*holder].superclass) {
      shown.insert(*holder);
    }
  };
  offer(diagnosis.start);
  for (std::size_t index = 0; index < holders.size(); ++index) {
    if (holders[index].side == Side::instance || !holders[index].rows.empty()) {
      offer(index);
    }
  }
  return shown;
}

std::string_view mark_for_expected(const Diagnosis& diagnosis) {
  if (diagnosis.expected.kind == Event::Kind::method &&
      diagnosis.actual.kind == Event::Kind::method &&
      diagnosis.expected_method == diagnosis.actual_method) {
    return "was found with other types";
  }
  return diagnosis.expected.is_entry() ? "should have run" : "should have been found";
}

std::string_view mark_for_actual(const Event& event) {
  if (event.kind == Event::Kind::wrong_argument) {
    return "got wrong arguments";
  }
  if (event.kind == Event::Kind::wrong_result) {
    return "ran, and the sender got a wrong value";
  }
  return event.is_entry() ? "ran" : "was found";
}

std::string heading_row(const Names& names, const Diagnosis& diagnosis, std::size_t index) {
  const Holder& holder = diagnosis.holders[index];
  std::string_view fill = "#eaeef2", mark;
  if (diagnosis.expected_holder == index) {
    fill = right.fill;
    mark = "<br/><b>should have been given</b>";
  } else if (diagnosis.actual_holder == index) {
    fill = wrong.fill;
    mark = "<br/><b>was given</b>";
  }
  return fmt::format(R"(    <tr><td bgcolor="{}"><b>{}</b>{}{}{}</td></tr>)"
                     "\n",
                     fill, escaped(names[holder.name]),
                     holder.side == Side::meta ? " (metaclass)" : "",
                     diagnosis.start == index ? "<br/><i>starts here</i>" : "", mark);
}

bool gives_object(const Event& event, ClassId name) {
  return event.kind == Event::Kind::value && event.self == Receiver{Receiver::Kind::instance, name};
}

std::string objects(const Names& names, const Diagnosis& diagnosis,
                    const std::set<std::size_t>& shown) {
  std::string text;
  for (std::size_t index = 0; index < diagnosis.objects.size(); ++index) {
    const NamedObject& object = diagnosis.objects[index];
    const bool is_expected = gives_object(diagnosis.expected, object.name);
    const bool is_actual = gives_object(diagnosis.actual, object.name);
    const bool matters = object.is_subject || is_expected || is_actual;
    if (!shown.contains(object.holder) || (index >= most_rows && !matters)) {
      continue;
    }
    text += fmt::format(
        R"(  o{0} [shape=ellipse, style=filled, fillcolor="{1}", penwidth={2}, label=<{3}{4}>])"
        "\n"
        R"(  o{0} -> h{5} [style=dashed, label=" class"])"
        "\n",
        index,
        is_expected ? right.fill
        : is_actual ? wrong.fill
                    : "white",
        object.is_subject ? 2 : 1, escaped(names[object.name]), object.is_tagged ? " (tagged)" : "",
        object.holder);
  }
  return text;
}

std::string method_rows(const Names& names, const Diagnosis& diagnosis, std::size_t index) {
  const Holder& holder = diagnosis.holders[index];
  std::string text;
  std::size_t hidden = 0;
  for (std::size_t row = 0; row < holder.rows.size(); ++row) {
    const bool is_expected = diagnosis.expected_method == Place{index, row};
    const bool is_actual = diagnosis.actual_method == Place{index, row};
    if (row >= most_rows && !is_expected && !is_actual) {
      ++hidden;
      continue;
    }
    const auto& [selector, imp, origin] = holder.rows[row];
    const std::string_view mark = is_expected ? mark_for_expected(diagnosis)
                                  : is_actual ? mark_for_actual(diagnosis.actual)
                                              : "";
    text +=
        fmt::format(R"(    <tr><td port="m{}" align="left" bgcolor="{}">{}{} = {}{}{}</td></tr>)"
                    "\n",
                    row,
                    is_expected ? right.fill
                    : is_actual ? wrong.fill
                                : "white",
                    holder.side == Side::meta ? '+' : '-', escaped(names[selector]),
                    escaped(names[imp]), origin == "class" ? "" : fmt::format(" ({})", origin),
                    mark.empty() ? "" : fmt::format("  <b>{}</b>", mark));
  }
  return hidden == 0 ? text : text + fmt::format("    <tr><td>{} more</td></tr>\n", hidden);
}

std::string outcome(std::string_view name, std::string_view text, Colours colours,
                    std::optional<Place> method) {
  std::string node = fmt::format(
      R"(  {0} [shape=box, style="rounded,filled", color="{1}", fillcolor="{2}", label=<{0}: {3}>])"
      "\n",
      name, colours.line, colours.fill, escaped(text));
  if (method) {
    node += fmt::format("  {} -> h{}:m{} [color=\"{}\", arrowhead=normal, penwidth=2]\n", name,
                        method->holder, method->row, colours.line);
  }
  return node;
}

} // namespace

std::string class_graph(const Names& names, const Diagnosis& diagnosis) {
  const std::set<std::size_t> shown = holders_shown(diagnosis);
  std::string text = "digraph classes {\n"
                     "  graph [rankdir=BT, fontname=Helvetica, fontsize=10, pad=0.2]\n"
                     "  node [shape=plain, fontname=Helvetica, fontsize=12]\n"
                     "  edge [arrowhead=empty, fontname=Helvetica, fontsize=10]\n";
  for (const std::size_t index : shown) {
    const Holder& holder = diagnosis.holders[index];
    text += fmt::format(
        R"(  h{} [label=<<table border="0" cellborder="1" cellspacing="0" cellpadding="5">)"
        "\n{}{}  </table>>]\n",
        index, heading_row(names, diagnosis, index), method_rows(names, diagnosis, index));
    if (holder.superclass && shown.contains(*holder.superclass)) {
      text += fmt::format("  h{} -> h{} [label=\" superclass\"]\n", index, *holder.superclass);
    }
  }
  text += objects(names, diagnosis, shown);
  if (shown.size() >= most_holders) {
    text += "  label=\"Other classes may be left out.\"\n";
  }
  return text + outcome("expected", diagnosis.expected_text, right, diagnosis.expected_method) +
         outcome("got", diagnosis.actual_text, wrong, diagnosis.actual_method) + "}\n";
}

std::optional<std::string> render_svg(std::string_view dot) {
  const TemporaryFolder folder;
  const std::filesystem::path source = folder.path() / "graph.dot";
  const std::filesystem::path picture = folder.path() / "graph.svg";
  write_file(source, dot);
  const std::optional<Ending> ending =
      Child(Command{{"dot", "-Tsvg", "-o", picture, source}, {}, folder.path() / "log"})
          .wait_for(std::chrono::seconds(20));
  return ending && ending->succeeded() ? std::optional(read_file(picture)) : std::nullopt;
}

} // namespace sendcheck::fuzz::evidence
