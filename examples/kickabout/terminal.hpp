// Keys in, and a picture of the pitch out.
#pragma once

#include "game.hpp"

#include <string>

namespace kickabout {

class Terminal {
public:
    /// Whether both ends are one.
    static bool present();

    Terminal();
    ~Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    void readKeys();
    /// A terminal does not tell when a key is let go, so a direction holds until the next key.
    Input input() const { return {direction_}; }
    bool wantsToQuit() const { return quit_; }
    bool wantsPause() const { return paused_; }

    static void draw(const Game& game, const std::string& caption);

private:
    std::uint8_t direction_ = 0;
    bool quit_ = false, paused_ = false;
};

}  // namespace kickabout
