#include "cli/results.h"
#include "support/files.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace sendcheck::cli {
namespace {

// XML cannot hold control characters or invalid UTF-8, even escaped. The conversion to wide
// characters drops invalid bytes.
std::string xml_text(const std::string& text) {
  std::wstring wide = pugi::as_wide(text);
  std::erase_if(wide, [](wchar_t c) {
    return (c < 0x20 && c != '\n' && c != '\t') || (c >= 0xd800 && c < 0xe000) || c == 0xfffe ||
           c == 0xffff || c > 0x10ffff;
  });
  return pugi::as_utf8(wide);
}

} // namespace

void write_junit(const std::filesystem::path& file, const std::vector<Suite>& suites) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  for (const Suite& suite : suites) {
    pugi::xml_node group = root.append_child("testsuite");
    group.append_attribute("name") = suite.name.c_str();
    group.append_attribute("tests") = suite.cases.size();
    group.append_attribute("failures") = suite.count(Status::failed);
    group.append_attribute("errors") =
        suite.count(Status::undecided) + suite.count(Status::bad_input);
    group.append_attribute("time") = fmt::format("{:.3f}", suite.seconds()).c_str();
    for (const Case& one : suite.cases) {
      pugi::xml_node node = group.append_child("testcase");
      node.append_attribute("classname") = suite.name.c_str();
      node.append_attribute("name") = xml_text(one.name).c_str();
      node.append_attribute("time") = fmt::format("{:.3f}", one.seconds).c_str();
      const std::string detail = xml_text(one.detail);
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
  }
  std::ostringstream text;
  document.save(text, "  ");
  write_file(file, text.str());
}

} // namespace sendcheck::cli
