sendcheck_library(sendcheck_reference
  SOURCES dispatch.cpp explain.cpp hierarchy.cpp lacking.cpp misses.cpp predict.cpp profile.cpp
          steps.cpp undefined.cpp threads/admission.cpp threads/history.cpp threads/initializers.cpp
          threads/oracle.cpp threads/orders.cpp
  LINK sendcheck_scenario)

sendcheck_test(reference_test SOURCES tests/reference_test.cpp LINK sendcheck_reference)
