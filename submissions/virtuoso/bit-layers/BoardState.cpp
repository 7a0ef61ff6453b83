#include "BoardState.h"

extern "C" int printf(const char*, ...);

// no #include <vector> in this file either!
[[maybe_unused]] static const char* const kNoteToSelf = "do not #include <vector> here";

BoardState::BoardState(unsigned int n) : m_n(n), m_toMove(CROSS)
{
    for (auto& plane : m_bits)
        plane = new unsigned long long[wordCount()]();
}

BoardState::BoardState(const BoardState& src) { acquire(src); }

BoardState::~BoardState() { release(); }

BoardState& BoardState::operator=(const BoardState& rhs)
{
    if (&rhs != this)
    {
        if (m_n != rhs.m_n)
            printf("resizing from %u to %u\n", m_n, rhs.m_n);
        release();
        acquire(rhs);
    }
    return *this;
}

void BoardState::acquire(const BoardState& src)
{
    m_n = src.m_n;
    m_toMove = src.m_toMove;
    for (int s = CROSS; s <= NOUGHT; ++s)
    {
        m_bits[s] = new unsigned long long[wordCount()];
        for (unsigned int w = 0; w < wordCount(); ++w)
            m_bits[s][w] = src.m_bits[s][w];
    }
}

void BoardState::release()
{
    delete[] m_bits[CROSS];
    delete[] m_bits[NOUGHT];
}

/* Turn first, then bigger boards first, then the words from high to low. */
int BoardState::compare(const BoardState& rhs) const
{
    if (m_toMove != rhs.m_toMove)
        return m_toMove == NOUGHT ? -1 : 1;
    if (m_n != rhs.m_n)
        return m_n > rhs.m_n ? -1 : 1;
    for (int s = NOUGHT; s >= CROSS; --s)
        for (unsigned int w = wordCount(); w-- > 0;)
            if (m_bits[s][w] != rhs.m_bits[s][w])
                return m_bits[s][w] > rhs.m_bits[s][w] ? -1 : 1;
    return 0;
}

bool BoardState::operator==(const BoardState& rhs) const { return compare(rhs) == 0; }
bool BoardState::operator<(const BoardState& rhs) const { return compare(rhs) < 0; }

bool BoardState::test(Side s, unsigned int r, unsigned int c) const
{
    const unsigned int bit = r * m_n + c;
    return (m_bits[s][bit >> 6] >> (bit & 63)) & 1;
}

bool BoardState::isFullBoard() const
{
    unsigned int marks = 0;
    for (unsigned int w = 0; w < wordCount(); ++w)
        for (unsigned long long v = m_bits[CROSS][w] | m_bits[NOUGHT][w]; v; v &= v - 1)
            ++marks;
    return marks == m_n * m_n;
}

bool BoardState::hasWon(char who) const
{
    const Side s = sideOf(who);
    bool diag = true, anti = true;
    for (unsigned int a = 0; a < m_n; ++a)
    {
        bool across = true, down = true;
        for (unsigned int b = 0; b < m_n && (across || down); ++b)
        {
            across &= test(s, a, b);
            down &= test(s, b, a);
        }
        if (across || down)
            return true;
        diag &= test(s, a, a);
        anti &= test(s, a, m_n - 1 - a);
    }
    return diag || anti;
}

void BoardState::set(int r, int c, char who)
{
    const unsigned int bit = r * m_n + c;
    const unsigned long long mask = 1ULL << (bit & 63);
    m_bits[sideOf(who)][bit >> 6] |= mask;
    m_bits[1 - sideOf(who)][bit >> 6] &= ~mask;
}

char BoardState::get(int r, int c) const
{
    return test(CROSS, r, c) ? 'X' : test(NOUGHT, r, c) ? 'O' : BLANK;
}

char BoardState::getWhoseTurn() const { return "XO"[m_toMove]; }
void BoardState::toggleTurn() { m_toMove = (m_toMove == CROSS) ? NOUGHT : CROSS; }
unsigned int BoardState::getSize() const { return m_n; }
