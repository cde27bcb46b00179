add_executable(kickabout kickabout/main.cpp kickabout/terminal.cpp)
samestep_configure(kickabout)
target_link_libraries(kickabout PRIVATE samestep::netsync)
set_target_properties(kickabout PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
