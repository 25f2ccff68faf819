#include "cli/reports/reports.h"
#include "support/escaping.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>

namespace sendcheck::cli {

// XML cannot hold control characters or invalid UTF-8, even escaped.

std::string junit_report(const Outcome& outcome) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  root.append_attribute("name") = ("sendcheck " + outcome.command).c_str();
  for (const Suite& suite : outcome.suites) {
    pugi::xml_node group = root.append_child("testsuite");
    group.append_attribute("name") = suite.name.c_str();
    group.append_attribute("tests") = suite.cases.size();
    group.append_attribute("failures") = suite.count(Status::failed);
    group.append_attribute("errors") =
        suite.count(Status::undecided) + suite.count(Status::bad_input);
    group.append_attribute("time") = fmt::format("{:.3f}", suite.seconds()).c_str();
    pugi::xml_node format = group.append_child("properties").append_child("property");
    format.append_attribute("name") = "sendcheck-format";
    format.append_attribute("value") = 1;
    for (const Case& one : suite.cases) {
      pugi::xml_node node = group.append_child("testcase");
      node.append_attribute("classname") = suite.name.c_str();
      node.append_attribute("name") = legible(one.name).c_str();
      node.append_attribute("time") = fmt::format("{:.3f}", one.seconds).c_str();
      const std::string detail = legible(one.detail);
      if (one.status != Status::passed) {
        // Undecided is an error, not a skip: CI pages show a skip as success.
        pugi::xml_node problem =
            node.append_child(one.status == Status::failed ? "failure" : "error");
        problem.append_attribute("message") = detail.substr(0, detail.find('\n')).c_str();
        problem.text() = detail.c_str();
      } else if (!detail.empty()) {
        node.append_child("system-out").text() = detail.c_str();
      }
    }
    if (suite.ledger) {
      group.append_child("system-out").text() =
          legible(suite.ledger->notices() + suite.ledger->sum()).c_str();
    }
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

} // namespace sendcheck::cli
