# All but main() is a library, which the tests link too.
add_library(samestep_tools STATIC
    src/causes.cpp
    src/command_line.cpp
    src/console.cpp
    src/convert.cpp
    src/descriptors.cpp
    src/diff.cpp
    src/file_kind.cpp
    src/hash_file.cpp
    src/info.cpp
    src/input_file.cpp
    src/interrupt.cpp
    src/junit.cpp
    src/migrate.cpp
    src/output_file.cpp
    src/replay_files.cpp
    src/replay_folders.cpp
    src/run.cpp
    src/shared_flags.cpp
    src/synctest.cpp
    src/tick_log.cpp
    src/trace.cpp
    src/trim.cpp
    src/verify.cpp
    src/view.cpp)
samestep_configure(samestep_tools)
target_include_directories(samestep_tools PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(samestep_tools PUBLIC samestep::scene samestep::replay PRIVATE CLI11::CLI11)
if(SAMESTEP_UDP)
    target_sources(samestep_tools PRIVATE src/peer.cpp src/peer_report.cpp)
    target_link_libraries(samestep_tools PUBLIC samestep::netsync)
endif()
if(TARGET samestep_viewer)
    target_link_libraries(samestep_tools PRIVATE samestep_viewer)
endif()
# CLI11 runs for a millisecond, and takes far longer than that to optimise.
if(NOT MSVC)
    set_source_files_properties(src/command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

add_executable(samestep src/main.cpp)
samestep_configure(samestep)
samestep_use_utf8(samestep)
target_link_libraries(samestep PRIVATE samestep_tools)
target_compile_definitions(samestep PRIVATE SAMESTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(samestep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
