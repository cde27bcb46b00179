// All the tables of one world. Together they are its state: whatever is not in one is a cache.
#pragma once

#include <samestep/types.hpp>

#include "core/src/store/table.hpp"
#include "solver/src/workers.hpp"

#include <memory>

namespace samestep::core {

/// A table joins its store when it is constructed, so none can be left out of the hash, a snapshot or a stored state.
class Store {
public:
    Store() = default;
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;

    /// By rank, and then in order of construction.
    std::span<TableBase* const> tables() const { return tables_; }
    const std::shared_ptr<PageStore>& pages() const { return pages_; }

    /// The sum of the pages' hashes, each seeded with its table's name and its place.
    Hash hash(const solver::Workers& workers = {});
    /// `other` must have the same tables.
    void copyFrom(const Store& other);

private:
    friend class TableBase;
    void add(TableBase& table);

    struct Page {
        TableBase* table;
        std::uint32_t index;
    };
    std::shared_ptr<PageStore> pages_ = std::make_shared<PageStore>();
    std::vector<TableBase*> tables_;
    std::vector<Page> unhashed_;
};

}  // namespace samestep::core
