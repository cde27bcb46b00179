#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace samestep {

enum class ErrorCode : std::uint8_t {
    InvalidArgument,
    /// What the handle named has been removed, or never existed.
    StaleHandle,
    CapacityExceeded,
    /// The call is not allowed now, as between `stepAsync` and `wait`.
    WrongMoment,
    /// Stored bytes are damaged, or are not what they were taken for.
    BadData,
    /// Stored bytes come from another version or number path.
    Incompatible,
    Io,
};

/// What the library throws when it refuses a call. The call has then changed nothing.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& cause) : Error(code, "", cause) {}
    Error(ErrorCode code, std::string place, std::string cause)
        : std::runtime_error(place.empty() ? cause : place + ": " + cause),
          code_(code),
          place_(std::move(place)),
          cause_(std::move(cause)) {}

    ErrorCode code() const { return code_; }
    /// The path to the offending value, such as "colliders[0].shape.radius"; may be empty.
    const std::string& place() const { return place_; }
    const std::string& cause() const { return cause_; }

private:
    ErrorCode code_;
    std::string place_, cause_;
};

}  // namespace samestep
