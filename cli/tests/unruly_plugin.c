// The example plugin, with the misbehaviour that the environment variable FAULT names.
// A fault in a step strikes when class_replaceMethod finds a method to replace.
#define sendcheck_plugin_entry sound_entry
#include "../../examples/plugin/tiny_runtime.c"
#undef sendcheck_plugin_entry

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ;

static int fault_is(const char* name) {
  const char* fault = getenv("FAULT");
  return fault && strcmp(fault, name) == 0;
}

// Long enough to be found by a test, but a failed test leaves nothing for good.
static void linger(void) {
  sleep(120);
  _exit(0);
}

static void start_daemon(void) {
  if (fork() == 0) {
    setsid();
    linger();
  }
}

// No fork handler sees this one.
static pid_t start_program(void) {
  pid_t pid = 0;
  posix_spawnp(&pid, "sleep", NULL, NULL, (char*[]){"sleep", "120", NULL}, environ);
  return pid;
}

static void misbehave(void) {
  if (fault_is("crash")) {
    fputs("last words\n", stderr);
    raise(SIGSEGV);
  } else if (fault_is("exit")) {
    exit(0);
  } else if (fault_is("_exit")) {
    _exit(0);
  } else if (fault_is("sleep")) {
    linger();
  } else if (fault_is("stop")) {
    raise(SIGSTOP);
  } else if (fault_is("fork")) {
    fork();
  } else if (fault_is("daemon")) {
    start_daemon();
  } else if (fault_is("spawn")) {
    start_program();
  } else if (fault_is("chatter")) {
    printf("%100000s\n", "harmless");
  } else if (fault_is("brood")) {
    start_daemon();
    start_program();
    linger();
  }
  while (fault_is("spew")) {
    puts("and another thing");
  }
  while (fault_is("spin")) {
  }
}

static sendcheck_imp unruly_replace(sendcheck_handle holder, sendcheck_handle selector,
                                    sendcheck_imp imp) {
  if (find_own(holder, selector)) {
    misbehave();
  }
  return replace_method(holder, selector, imp);
}

static pid_t helper;

static void start_with_helper(sendcheck_imp handler) {
  helper = start_program();
  start(handler);
}

static void stop_helper(void) {
  kill(helper, SIGKILL);
  waitpid(helper, NULL, 0);
}

const sendcheck_plugin* sendcheck_plugin_entry(uint32_t abi_version) {
  static const sendcheck_plugin_quirk unknown = {"never-wrong", "it says so"};
  static sendcheck_plugin plugin;
  plugin = *sound_entry(abi_version);
  plugin.replace_method = unruly_replace;
  if (fault_is("version")) {
    plugin.abi_version = 99;
  } else if (fault_is("size")) {
    plugin.size = 0;
  } else if (fault_is("no-send")) {
    plugin.send = NULL;
  } else if (fault_is("quirk")) {
    plugin.quirks = &unknown;
    plugin.quirk_count = 1;
  } else if (fault_is("helper")) {
    plugin.start = start_with_helper;
    plugin.finish = stop_helper;
  } else if (fault_is("crash-on-entry")) {
    abort();
  } else if (fault_is("daemon-on-entry")) {
    start_daemon();
  }
  return fault_is("no-table") ? NULL : &plugin;
}
