include(GoogleTest)
add_subdirectory(math)
