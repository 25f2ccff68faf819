// What the test programs share. A failed check ends the program with exit code 1.
#import <objc/NSObject.h>
#import <objc/message.h>
#import <objc/runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

#define CHECK(claim)                                                                               \
  ((claim) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #claim), exit(1)))
#define CHECK_TEXT(text, expected) CHECK(strcmp(text, expected) == 0)

// Events in order, as letters.
__attribute__((unused)) static char journal[256];

static inline void note(char event) {
  journal[strlen(journal)] = event;
}

#define CHECK_JOURNAL(expected)                                                                    \
  (CHECK_TEXT(journal, expected), (void)memset(journal, 0, sizeof journal))
