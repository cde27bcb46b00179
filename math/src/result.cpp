#include <samestep/result.hpp>

namespace samestep {

std::optional<Error> detail::catchError(void (*call)(void* context), void* context) {
    try {
        call(context);
        return std::nullopt;
    } catch (const Error& error) {
        return error;
    }
}

}  // namespace samestep
