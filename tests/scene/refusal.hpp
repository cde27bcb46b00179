#pragma once

#include <samestep/error.hpp>

#include <gtest/gtest.h>

#include <string>

namespace samestep {

/// The message of the `Error` that `call` throws, or "accepted".
template <class Call>
std::string refusalOf(const Call& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

inline testing::AssertionResult says(const std::string& message, const std::string& part) {
    if (message.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "\"" << part << "\" is not in: " << message;
}

}  // namespace samestep
