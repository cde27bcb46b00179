// Runs the program as a user would, in a folder of the test's own.
#pragma once

#include "scene/src/text.hpp"
#include "scene/src/value.hpp"
#include "tests/scene/refusal.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#ifndef _WIN32
#include <sys/wait.h>
#endif

namespace samestep::tools {

struct Outcome {
    int status;
    std::string out, err;

    /// A member of the JSON object that was printed.
    template <class T = std::string>
    T field(std::string_view key) const {
        const scene::Document document(out, "stdout");
        return scene::Object(scene::Value(document)).get<T>(key);
    }
};

class InFolder : public testing::Test {
protected:
    void SetUp() override {
        std::filesystem::create_directory(folder_);
        std::filesystem::current_path(folder_);
    }
    void TearDown() override {
        std::filesystem::current_path(home_);
        std::filesystem::remove_all(folder_);
    }

    static void write(const std::string& name, const std::string& bytes) {
        std::ofstream(name, std::ios::binary) << bytes;
    }
    static std::string read(const std::string& name) { return scene::readFile(name); }
    static std::vector<std::string> lines(const std::string& name) {
        std::vector<std::string> result;
        std::istringstream text(read(name));
        for (std::string line; std::getline(text, line);) result.push_back(line);
        return result;
    }
    static std::set<std::string> files() {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator("."))
            names.insert(entry.path().filename().string());
        return names;
    }

    /// `before` is for the shell that starts the program.
    static Outcome samestep(const std::string& arguments, const std::string& before = "") {
        int status = std::system((before + "\"" SAMESTEP_PROGRAM "\" >stdout 2>stderr " + arguments).c_str());
#ifndef _WIN32
        status = WEXITSTATUS(status);
#endif
        Outcome outcome{status, read("stdout"), read("stderr")};
        std::filesystem::remove("stdout");
        std::filesystem::remove("stderr");
        return outcome;
    }

    static testing::AssertionResult refused(const Outcome& outcome, const std::string& cause) {
        if (outcome.status != 2 || !outcome.out.empty())
            return testing::AssertionFailure() << "exit " << outcome.status << ": " << outcome.out << outcome.err;
        return says(outcome.err, cause);
    }

private:
    std::filesystem::path home_ = std::filesystem::current_path();
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("samestep-" + std::to_string(std::random_device()()));
};

}  // namespace samestep::tools
