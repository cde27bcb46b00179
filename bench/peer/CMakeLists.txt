# A project of its own, so that nothing else needs Jolt. race.py builds it.
cmake_minimum_required(VERSION 3.25)
project(jolt_run LANGUAGES CXX)

find_package(Threads REQUIRED)
find_package(Jolt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_executable(jolt_run jolt_run.cpp)
target_compile_features(jolt_run PRIVATE cxx_std_20)
# Jolt's classes have no type information to derive from.
target_compile_options(jolt_run PRIVATE $<IF:$<BOOL:${MSVC}>,/GR-,-fno-rtti>)
target_link_libraries(jolt_run PRIVATE Jolt::Jolt nlohmann_json::nlohmann_json Threads::Threads)
