#include "terminal.hpp"

#include <cstdio>
#include <iostream>

#ifdef _WIN32
#include <conio.h>
#include <io.h>
#else
#include <termios.h>
#include <unistd.h>
#endif

namespace kickabout {
namespace {

#ifdef _WIN32
bool isTerminal(int descriptor) { return _isatty(descriptor) != 0; }
void takeKeysAtOnce(bool /*on*/) {}
int nextKey() { return _kbhit() != 0 ? _getch() : EOF; }
#else
bool isTerminal(int descriptor) { return isatty(descriptor) != 0; }

void takeKeysAtOnce(bool on) {
    static termios before;
    if (on) tcgetattr(STDIN_FILENO, &before);
    termios mode = before;
    if (on) {
        mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ISIG);
        mode.c_cc[VMIN] = mode.c_cc[VTIME] = 0;
    }
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

int nextKey() {
    unsigned char key = 0;
    return read(STDIN_FILENO, &key, 1) == 1 ? key : EOF;
}
#endif

}  // namespace

bool Terminal::present() { return isTerminal(0) && isTerminal(1); }

Terminal::Terminal() {
    takeKeysAtOnce(true);
    std::cout << "\x1b[?1049h\x1b[?25l";  // a screen of its own, without a cursor
}

Terminal::~Terminal() {
    std::cout << "\x1b[?25h\x1b[?1049l" << std::flush;
    takeKeysAtOnce(false);
}

void Terminal::readKeys() {
    constexpr int controlC = 3;
    for (int key = nextKey(); key != EOF; key = nextKey()) {
        // An arrow key sends an escape, a bracket and one of the capitals.
        if (key == 'w' || key == 'A') direction_ = Up;
        if (key == 's' || key == 'B') direction_ = Down;
        if (key == 'd' || key == 'C') direction_ = Right;
        if (key == 'a' || key == 'D') direction_ = Left;
        if (key == ' ') direction_ = 0;
        if (key == 'p') paused_ = !paused_;
        if (key == 'q' || key == controlC) quit_ = true;
    }
}

void Terminal::draw(const Game& game, const std::string& caption) {
    // A character is about twice as tall as it is wide.
    constexpr int columns = 6 * halfLength, rows = 3 * halfWidth;
    std::vector<std::string> pitch(rows, std::string(columns / 2, ' ') + '.' + std::string(columns / 2 - 1, ' '));
    const auto put = [&](BodyId body, char mark) {
        const Vec position = game.world.position(body);
        const auto cell = [](Fixed place, int half, int cells) {
            return static_cast<std::size_t>(
                std::clamp<std::int64_t>(floorToInt((place + half) * cells / (2 * half)), 0, cells - 1));
        };
        pitch[cell(position.z, halfWidth, rows)][cell(position.x, halfLength, columns)] = mark;
    };
    for (std::size_t player = 0; player < game.players.size(); ++player)
        put(game.players[player], static_cast<char>('0' + player));
    put(game.ball, 'O');

    const std::string edge = '+' + std::string(columns, '-') + "+\n";
    std::string picture = "\x1b[H" + std::to_string(game.score[0]) + " : " + std::to_string(game.score[1]) + "   " +
                          caption + "\x1b[K\n" + edge;
    for (int row = 0; row < rows; ++row) {
        const char end = std::abs(2 * row + 1 - rows) < 3 * halfGoal ? '#' : '|';
        picture += end + pitch[static_cast<std::size_t>(row)] + end + '\n';
    }
    std::cout << picture << edge << "Arrows or wasd steer, space stops, p pauses, q quits. Evens attack right."
              << std::flush;
}

}  // namespace kickabout
