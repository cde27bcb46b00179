#include "netsync/src/state_sender.hpp"

#include <utility>

namespace samestep::netsync {

Time Budget::now() const {
    if (options_.clock) return options_.clock();
    return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

bool StateSender::send(Link& link, const Budget& budget) {
    // It compresses in about a millisecond.
    constexpr std::size_t pieceBytes = 128 << 10;
    // With no more than this waiting, orders and messages do not queue for long behind the state.
    while (link.channel().backlog() < Channel::window) {
        const std::size_t ready = written_.size() - sent_;
        if (writer_ && ready < pieceBytes) {
            written_.erase(written_.begin(), written_.begin() + static_cast<std::ptrdiff_t>(std::exchange(sent_, 0)));
            if (!writer_(written_)) writer_ = {};
        } else {
            const ByteSpan piece = ByteSpan(written_).subspan(sent_, std::min(ready, pieceBytes));
            sent_ += piece.size();
            const bool last = !writer_ && sent_ == written_.size();
            link.sendMessage(StatePiece{{piece.begin(), piece.end()}, last});
            if (last) return true;
        }
        if (budget.isSpent()) break;
    }
    return false;
}

}  // namespace samestep::netsync
