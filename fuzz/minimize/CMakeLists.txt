sendcheck_library(sendcheck_minimize
  SOURCES body_rewrites.cpp cost.cpp graph_rewrites.cpp history.cpp minimizer.cpp removal.cpp
          search.cpp selector_order.cpp site.cpp step_rewrites.cpp
  LINK sendcheck_engine)

sendcheck_test(minimize_test SOURCES tests/minimize_test.cpp LINK sendcheck_minimize)
