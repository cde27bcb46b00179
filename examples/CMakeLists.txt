function(samestep_example name library)
    add_executable(${name} ${ARGN})
    samestep_configure(${name})
    target_link_libraries(${name} PRIVATE samestep::${library})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

samestep_example(kickabout netsync kickabout/main.cpp kickabout/terminal.cpp)
samestep_example(magnet replay magnet/main.cpp)
