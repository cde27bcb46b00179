// Parsed JSON in 12 bytes a value. Numbers stay text, so that each number path rounds them once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace samestep::scene {

enum class Kind : std::uint8_t { Null, False, True, Number, Text, List, Object };

class Document {
public:
    /// Nodes are stored in the order of the file, each list or object before its children.
    struct Node {
        std::uint32_t kind : 3;
        /// A place in `keys_`; zero unless the parent is an object.
        std::uint32_t key : 29;
        /// A number or text: where it starts in `characters_`. A list or object: the node after its last descendant.
        std::uint32_t at;
        /// In bytes, or in children.
        std::uint32_t size;
    };

    /// Accepts comments, trailing commas and what `decodeText` does; refuses a repeated key.
    Document(std::string bytes, std::string name);

    const std::string& name() const { return name_; }
    /// For a document that was converted from glTF: the node that each line came from, for messages.
    std::vector<std::string> origins;
    /// Whether its numbers stand for doubles, as those from a program do, and are rounded as a double would be.
    bool holdsDoubles = false;
    const Node& operator[](std::uint32_t index) const { return nodes_[index]; }
    Kind kind(std::uint32_t index) const { return static_cast<Kind>(nodes_[index].kind); }
    std::uint32_t line(std::uint32_t index) const;
    std::string_view key(std::uint32_t index) const { return keys_[nodes_[index].key]; }
    std::string_view characters(std::uint32_t index) const {
        return std::string_view(characters_).substr(nodes_[index].at, nodes_[index].size);
    }
    std::uint32_t nextSibling(std::uint32_t index) const {
        return kind(index) >= Kind::List ? nodes_[index].at : index + 1;
    }
    /// The child of `parent` that is `descendant` or holds it, and that child's place among its siblings.
    std::pair<std::uint32_t, std::uint32_t> childToward(std::uint32_t parent, std::uint32_t descendant) const;

private:
    class Builder;

    std::string name_;
    std::vector<Node> nodes_;
    /// Of each line that has nodes: the first of them, and the line's number.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> lines_;
    /// Every 256th child of each long list or object, after its parent and in order. They make `childToward` quick.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> skipIndex_;
    std::vector<std::string> keys_{""};
    std::string characters_;
};

}  // namespace samestep::scene
