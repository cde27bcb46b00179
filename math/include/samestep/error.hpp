// How the library refuses a call.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace samestep {

/// The kinds of refusal.
enum class ErrorCode : std::uint8_t {
    /// A value is out of range, or makes no sense.
    InvalidArgument,
    /// What the handle named has been removed, or never existed.
    StaleHandle,
    /// There is no room for more.
    CapacityExceeded,
    /// The call is not allowed now, as between `stepAsync` and `wait`.
    WrongMoment,
    /// Stored bytes are damaged, or are not what they were taken for.
    BadData,
    /// Stored bytes come from another version or number path.
    Incompatible,
    /// A file or a socket has failed.
    Io,
};

/// What the library throws when it refuses a call. The call has then changed nothing.
class Error : public std::runtime_error {
public:
    /// Without a place.
    Error(ErrorCode code, const std::string& cause) : Error(code, "", cause) {}
    /// `what()` is then "place: cause".
    Error(ErrorCode code, std::string place, std::string cause)
        : std::runtime_error(place.empty() ? cause : place + ": " + cause),
          code_(code),
          place_(std::move(place)),
          cause_(std::move(cause)) {}

    /// The kind of refusal.
    ErrorCode code() const { return code_; }
    /// The path to the offending value, such as "colliders[0].shape.radius"; may be empty.
    const std::string& place() const { return place_; }
    /// What is wrong, without the place.
    const std::string& cause() const { return cause_; }

private:
    ErrorCode code_;
    std::string place_, cause_;
};

}  // namespace samestep
