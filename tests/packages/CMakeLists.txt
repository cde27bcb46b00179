find_package(Python3 3.9 REQUIRED)
set(script Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/consume.py)
add_test(NAME packages.AConsumerBuildsAgainstTheInstalledTree COMMAND ${script} installed ${PROJECT_BINARY_DIR})
add_test(NAME packages.AConsumerBuildsThroughFetchContent COMMAND ${script} fetched ${PROJECT_BINARY_DIR})
add_test(NAME packages.TheArchiveRunsRecordsVerifiesAndViews COMMAND ${script} archive ${PROJECT_BINARY_DIR})
# The longest test starts first.
set_tests_properties(packages.AConsumerBuildsThroughFetchContent PROPERTIES COST 1000)
# Both write the build's list of installed files.
set_tests_properties(packages.AConsumerBuildsAgainstTheInstalledTree packages.TheArchiveRunsRecordsVerifiesAndViews
    PROPERTIES RESOURCE_LOCK install_manifest)
