#include "scenario/canonical.h"
#include "scenario/parser.h"
#include "scenario/printer.h"

#include <gtest/gtest.h>

namespace sendcheck::scenario {
namespace {

// The scenario as printed, or "line:column: cause".
std::string read(std::string_view text) {
  const auto result = parse(text);
  if (const auto* refusal = std::get_if<Refusal>(&result)) {
    return std::to_string(refusal->position.line) + ':' + std::to_string(refusal->position.column) +
           ": " + refusal->cause;
  }
  return print(std::get<Scenario>(result));
}

TEST(Parser, ReadsEveryStepAsPrinted) {
  const std::string text = "imp give { add self -$sel=g; send Late +m; return no }\n"
                           "class A -m=f +a:b:=give -m=f\n"
                           "class Late : A\n"
                           "category A +m=g\n"
                           "allocate P : A\nregister P\ndispose P\n"
                           "add A -n=f  => yes\nreplace A -n=g  =>\nset A +n=g\n"
                           "exchange A -m Late +n\nreparent Late : A\nflush A\nflush nil\n"
                           "selectors 12\norder -n -m\n"
                           "send nil -m  => nil\nsend A -m  => f(A) forward(Late) g\n"
                           "lookup A -m\ncall A -m\nsuper Late -m\nrawsuper Late +m\n"
                           "responds A -m  => no\n";
  EXPECT_EQ(read(text), text);
}

TEST(Parser, ReadsFilesAsPeopleSaveThem) {
  const std::string clean =
      "imp h { return no }\nclass A -m:=f\nclass B : A\nsend B -m:  => f(B)\n";
  for (const char* variant : {
           "imp h { return no }\r\nclass A -m:=f\r\nclass B : A\r\nsend B -m: => f(B)\r\n",
           "imp h { return no }\rclass A -m:=f\rclass B : A\rsend B -m: => f(B)",
           "\ufeffSENDCHECK 1\nIMP h { Return NO; }\nClass A -m:=f\nCLASS B : A\nSend B -m:=>f(B)",
           "\n# note\nimp h{return no}\n\tclass\tA - m: = f # x\n\nclass B:A\nsend B-m: => f ( B )",
           "imp h { return no }\nclass\u00a0A\u00a0-m:=f\nclass B :A\nsend B -m: => f(B)  \n\n",
           "imp h { return no }\nclass A\u2003-m:=f\u2009\nclass B : A\nsend B -m: => f(B)",
       }) {
    EXPECT_EQ(read(variant), clean);
  }
}

TEST(Parser, ReadsASignatureAsACProgrammerTypesIt) {
  for (const char* variant :
       {"signature -m: double (int8 ... pair)", "SIGNATURE -m: Double( int8, ..., PAIR )",
        "signature -m: double(int8,...,pair)"}) {
    EXPECT_EQ(read(variant), "signature -m: double (int8 ... pair)\n");
  }
  EXPECT_EQ(read("signature -m dubble ()"), "1:14: unknown type 'dubble'; did you mean 'double'?");
  EXPECT_EQ(read("signature -m word (... float)"), "1:24: 'float' cannot follow '...'");
  EXPECT_EQ(read("signature -m word (void)"),
            "1:20: 'void' can only be a result; write () for no arguments");
  EXPECT_EQ(read("signature -m vector256 ()"), "1:14: 'vector256' cannot be a result");
  EXPECT_TRUE(read("signature -m word (word").starts_with("1:24: expected a type or ')'"));
  std::string many = "signature -m word (";
  for (int count = 0; count < 33; ++count) {
    many += "word ";
  }
  EXPECT_TRUE(read(many + ')').ends_with("more than 32 arguments"));
}

TEST(Parser, NoStepReservesAName) {
  const std::string text = "class throw -retain=block +alloc=catch\nclass object : throw\nsend "
                           "object -retain  => block(object)\n";
  EXPECT_EQ(read(text), text);
}

TEST(Parser, NamesKeepTheirCaseAndScript) {
  const std::string text = "class Bücher -lésen=ƒ\nclass a\nclass A\nsend Bücher -lésen\n";
  EXPECT_EQ(read(text), text);
}

TEST(Parser, GivesPlaceAndCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"class A\n  sned A -m", "2:3: unknown step 'sned'; did you mean 'send'?"},
      {"class A # x\u2028send A -m",
       "1:1: the line holds U+2028 or U+2029; end lines with LF or CRLF"},
      {"// note", "1:1: unknown step '//'; a comment starts with '#'"},
      {"send A \u2013m", "1:8: expected -selector or +selector, found '\u2013m'; the line has a "
                         "typographic dash: type '-'"},
      {"class Book\r\nsend Bok -m", "2:6: unknown class 'Bok'; did you mean 'Book'?"},
      {"class Ä -m", "1:11: expected '=' and an IMP, found the end of the line"},
      {"class A\nsend A m", "2:8: expected -selector or +selector, found 'm'"},
      {"class A -m=forward", "1:12: 'forward' is a word of outcomes, and cannot name an IMP"},
      {"class A\nsend A -m extra", "2:11: expected the end of the step, found 'extra'"},
      {"send self -m", "1:6: 'self' has a meaning only inside an imp body"},
      {"class A\nsend A -$sel", "2:9: '$sel' has a meaning only inside an imp body"},
      {"class A\nsuper nil -m", "2:7: this step needs a class, not nil"},
      {"class A -m=f\nimp f { }", "2:1: the body of 'f' must come before its first use"},
      {"imp f { add A -n=g }\nclass A -m=f\nimp g { }",
       "3:1: the body of 'g' must come before its first use"},
      {"imp f { }\nimp f { }", "2:1: 'f' already has a body"},
      {"imp f {\n}", "1:8: expected '}' (a body stands on one line), found the end of the line"},
      {"imp f { imp g { } }", "1:9: 'imp' cannot stand inside a body"},
      {"sendcheck 2", "1:11: this is format 2, and this release of sendcheck reads format 1"},
      {"class A\nsendcheck 1", "2:1: 'sendcheck' names the format, and must be the first step"},
      {"selectors 99999999999999999999999", "1:11: more than 2000000 selectors"},
      {"selectors -1", "1:11: expected a count, found '-1'"},
      {std::string("\xff\xfe\x63\0", 4), "1:1: the file is UTF-16; save it as UTF-8"},
      {std::string("class A\0", 8), "1:8: control character 0; a scenario is UTF-8 text"},
      {"class " + std::string(2000, 'A'), "1:7: name longer than 1024 bytes"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_EQ(read(text), message);
  }
}

TEST(Canonical, RenamesByFirstAppearanceAndDropsIdleBodies) {
  auto scenario = std::get<Scenario>(parse("imp idle { flush nil }\n"
                                           "imp late { flush nil }\n"
                                           "imp init { add self -z=late }\n"
                                           "class Z +initialize=init -y=x\n"
                                           "class Y : Z\nsend Y -y => x"));
  rename_canonically(scenario);
  EXPECT_EQ(print(scenario), "imp f { add self -n=h }\nimp h { flush nil }\n"
                             "class A +initialize=f -m=g\nclass B : A\nsend B -m\n");
}

TEST(Outcome, ChecksSelfOnlyWhereItIsGiven) {
  const OutcomeItem on_first{OutcomeItem::Kind::imp, ImpId{0}, ClassId{0}};
  const OutcomeItem on_second{OutcomeItem::Kind::imp, ImpId{0}, ClassId{1}};
  const OutcomeItem on_any{OutcomeItem::Kind::imp, ImpId{0}};
  EXPECT_TRUE(satisfies({on_first}, {on_any}));
  EXPECT_FALSE(satisfies({on_first}, {on_second}));
  EXPECT_FALSE(satisfies({on_first, on_first}, {on_any}));
}

} // namespace
} // namespace sendcheck::scenario
