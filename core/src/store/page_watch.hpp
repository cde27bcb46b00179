#pragma once

#include "core/src/store/table.hpp"

#include <algorithm>
#include <utility>

namespace samestep::core {

/// Finds what has changed in a table, whether by a step, a command or a restore, by the hashes of its pages.
class PageWatch {
public:
    /// Calls `visit(row)` for at least the rows that have changed, come or gone. The world must have been hashed.
    template <class Visit>
    void forEachChange(const TableBase& table, const Visit& visit) {
        const std::span<const std::uint64_t> now = table.pageHashes();
        const std::uint32_t rows = table.recordsPerPage(), end = std::max(size_, table.size());
        seen_.resize(now.size());
        for (std::uint32_t page = 0; page < now.size(); ++page) {
            const std::uint32_t last = (page + 1) * rows;
            const bool resized = size_ != table.size() && last > std::min(size_, table.size());
            if (std::exchange(seen_[page], now[page]) == now[page] && !resized) continue;
            for (std::uint32_t row = page * rows; row < std::min(last, end); ++row) visit(row);
        }
        size_ = table.size();
    }
    bool anyChange(const TableBase& table) {
        bool any = false;
        forEachChange(table, [&](std::uint32_t /*row*/) { any = true; });
        return any;
    }

private:
    std::vector<std::uint64_t> seen_;
    std::uint32_t size_ = 0;
};

}  // namespace samestep::core
