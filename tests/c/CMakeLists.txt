samestep_test(c SOURCES interface_test.cpp LIBRARIES samestep::c)
find_package(Python3 3.10 REQUIRED)
add_test(NAME bindings.ReachEveryMemberOfWorldAndMatch COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/bindings/reach_test.py)
