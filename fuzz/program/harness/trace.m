// Written by `sendcheck export --objc`. Exits 0 if the runtime does as the model and each `=>`
// say; else prints the first difference and exits 1. The scenario follows the harness.
//
//   clang $(pkg-config --cflags sendcheck-objc) main.m $(pkg-config --libs sendcheck-objc)

#include <objc/message.h>
#include <objc/runtime.h>
#include <objc/sendcheck.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A scenario may send +initialize like any other message.
#pragma clang diagnostic ignored "-Wexplicit-initialize-call"

#define UNUSED __attribute__((unused))
#define HELPER static UNUSED
#define ROOT_CLASS __attribute__((objc_root_class))

// ---- Harness: comparing what happens with the model's trace ----

typedef struct {
  unsigned line;
  const char* text;
  const char* expectation; // The words after `=>`, or null.
  const char* events;      // The model's, one a line.
} ScenarioStep;

extern const ScenarioStep scenario_steps[];
extern const size_t scenario_step_count;
extern const size_t scenario_leading_loads; // Steps that the loader runs before main.
extern const size_t scenario_bodies_per_step;

static struct {
  size_t step;
  size_t matched;     // Bytes of the step's events that have happened.
  size_t entries;     // Into IMPs and the forward handler, in this step.
  size_t depth;       // Bodies that are running.
  char* outcome;      // As `=>` would state it, with a space after each item.
  size_t outcome_end; // Its length.
} progress;

static void* allocated(void* memory) {
  if (memory == NULL) {
    fputs("out of memory\n", stderr);
    exit(3);
  }
  return memory;
}

__attribute__((format(printf, 1, 2))) static char* formatted(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char* text = allocated(malloc(size));
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

static void differ(const char* source, const char* wanted, const char* actual) {
  const ScenarioStep* step = &scenario_steps[progress.step];
  fprintf(stderr, "line %u: %s\n  %-9s %.*s\n  runtime:  %s\n", step->line, step->text, source,
          (int)strcspn(wanted, "\n"), wanted, actual);
  exit(1);
}

static const char* events_due(void) {
  return scenario_steps[progress.step].events + progress.matched;
}

// An expected item without `(C)` accepts any receiver.
static bool satisfies(const char* actual, const char* expected) {
  while (*actual != '\0' && *expected != '\0') {
    const size_t length = strcspn(expected, " ");
    if (strncmp(actual, expected, length) != 0 ||
        (actual[length] != ' ' && actual[length] != '(')) {
      return false;
    }
    actual += strcspn(actual, " ") + 1;
    expected += length + (expected[length] == ' ');
  }
  return *actual == '\0' && *expected == '\0';
}

static void end_step(void) {
  if (*events_due() != '\0') {
    differ("model:", events_due(), "the step ends");
  }
  const char* expectation = scenario_steps[progress.step].expectation;
  const char* outcome = progress.outcome_end == 0 ? "" : progress.outcome;
  if (expectation != NULL && !satisfies(outcome, expectation)) {
    differ("expected:", *expectation ? expectation : "nothing runs",
           *outcome ? outcome : "nothing runs");
  }
  ++progress.step;
  progress.matched = progress.entries = progress.outcome_end = 0;
}

// Frees `event`.
static void observe(char* event) {
  // The loader does not say where one leading step ends and the next begins.
  while (progress.step + 1 < scenario_leading_loads && *events_due() == '\0') {
    end_step();
  }
  const char* due = events_due();
  const size_t length = strlen(event);
  if (strncmp(due, event, length) != 0 || due[length] != '\n') {
    differ("model:", *due ? due : "the step ends", event);
  }
  progress.matched += length + 1;
  free(event);
}

// Frees `item`.
static void add_to_outcome(char* item) {
  const size_t size = strlen(item) + sizeof " ";
  progress.outcome = allocated(realloc(progress.outcome, progress.outcome_end + size));
  progress.outcome_end +=
      (size_t)snprintf(progress.outcome + progress.outcome_end, size, "%s ", item);
  free(item);
}

static void answer_with(const char* word) {
  observe(formatted("the answer is %s", word));
  if (progress.depth == 0) {
    add_to_outcome(formatted("%s", word));
  }
}

HELPER void answer(BOOL yes) {
  answer_with(yes ? "yes" : "no");
}
