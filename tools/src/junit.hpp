// A test report in the JUnit XML that CI systems show.
#pragma once

#include <string>
#include <vector>

namespace samestep::tools {

struct TestCase {
    std::string name;
    double seconds = 0;
    /// The check came out wrong, or it could not be made.
    std::string failure, error;
    std::string note;
    /// The path of a file that explains the failure.
    std::string attachment;
};

std::string junitReport(const std::string& suite, const std::vector<TestCase>& cases);

}  // namespace samestep::tools
