// cuRAND's generators. Each state has the size of cuRAND's, since hosts allocate them by number.
#pragma once
#pragma clang force_cuda_host_device begin

namespace __ultima {

using u64 = unsigned long long;

// Normal values come in pairs, and a state keeps the second. A double is kept as its bits, so
// that the state also exists on a device without doubles.
struct SpareNormals {
    bool has_float, has_double;
    float spare_float;
    u64 spare_double;
};

// SplitMix64, which turns a seed into well-mixed words.
inline u64 split_mix(u64 &seed) {
    u64 z = seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

// 160 bits: a state of the shift register, or a polynomial over GF(2).
struct Bits160 {
    unsigned word[5];

    void step() {
        unsigned t = word[0] ^ word[0] >> 2;
        for (int i = 0; i < 4; i++) word[i] = word[i + 1];
        word[4] ^= word[4] << 4 ^ t ^ t << 1;
    }

    void add_if(unsigned bit, Bits160 other) {
        for (int i = 0; i < 5; i++) word[i] ^= other.word[i] & -bit;
    }

    // Modulo the characteristic polynomial of `step`, which Berlekamp-Massey finds from its output.
    void times_x() {
        unsigned carry = word[4] >> 31;
        for (int i = 4; i > 0; i--) word[i] = word[i] << 1 | word[i - 1] >> 31;
        word[0] <<= 1;
        add_if(carry, {{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}});
    }

    // This polynomial of `step` applied to a state, or of `times_x`, which makes it a product.
    template <bool is_state> Bits160 applied_to(Bits160 operand) const {
        Bits160 sum = {};
        for (int i = 0; i < 160; i++) {
            sum.add_if(word[i / 32] >> (i & 31) & 1, operand);
            if constexpr (is_state) operand.step();
            else operand.times_x();
        }
        return sum;
    }

    // Makes `count` jumps, each of which is the polynomial `jump`.
    void leap(Bits160 jump, u64 count) {
        for (; count != 0; count >>= 1) {
            if (count & 1) *this = jump.applied_to<true>(*this);
            if (count > 1) jump = jump.applied_to<false>(jump);
        }
    }
};

// One of the two recurrences of MRG32k3a, as the last row of its matrix.
template <unsigned modulus, unsigned a0, unsigned a1, unsigned a2> struct Recurrence {
    unsigned x[3];

    static unsigned dot(unsigned p, unsigned q, unsigned r, const unsigned *v) {
        return (u64(p) * v[0] % modulus + u64(q) * v[1] % modulus + u64(r) * v[2] % modulus) % modulus;
    }

    unsigned step() {
        unsigned next = dot(a0, a1, a2, x);
        x[0] = x[1], x[1] = x[2];
        return x[2] = next;
    }

    void seed(u64 &seed) {
        for (int i = 0; i < 3; i++) x[i] = split_mix(seed) % (modulus - 1) + 1;
    }

    // Makes `count * 2^shift` steps, with the powers of the matrix, which is held by columns.
    void leap(u64 count, int shift) {
        Recurrence power[3] = {{{0, 0, a0}}, {{1, 0, a1}}, {{0, 1, a2}}};
        for (; count != 0; shift--) {
            if (shift <= 0 && count & 1) *this = times(power);
            if (shift <= 0) count >>= 1;
            Recurrence first = power[0].times(power), second = power[1].times(power);
            power[2] = power[2].times(power), power[0] = first, power[1] = second;
        }
    }

    Recurrence times(const Recurrence *columns) const {
        Recurrence product;
        for (int i = 0; i < 3; i++) product.x[i] = dot(columns[0].x[i], columns[1].x[i], columns[2].x[i], x);
        return product;
    }
};

// A Sobol sequence in Gray code order.
template <class Word> struct Sobol {
    Word index, value, scramble, directions[8 * sizeof(Word)];

    void start(const Word *vectors, Word constant, Word offset) {
        for (int i = 0; i < 8 * sizeof(Word); i++) directions[i] = vectors[i];
        index = 0, scramble = constant;
        skip(offset);
    }

    void skip(Word count) {
        index += count, value = scramble;
        for (int i = 0; i < 8 * sizeof(Word); i++) value ^= directions[i] & -((index ^ index >> 1) >> i & 1);
    }

    Word next() {
        Word result = value;
        index++;
        value ^= directions[index == 0 ? 8 * sizeof(Word) - 1 : __ffsll(index) - 1];
        return result;
    }
};

}  // namespace __ultima

// Marsaglia's xorwow: a shift register plus a counter.
struct curandStateXORWOW {
    unsigned counter;
    __ultima::Bits160 bits;
    __ultima::SpareNormals normals;
    char padding[8];

    void seed(__ultima::u64 seed) {
        counter = __ultima::split_mix(seed);
        for (int i = 0; i < 5; i++) bits.word[i] = __ultima::split_mix(seed);
    }

    unsigned next() { return bits.step(), bits.word[4] + (counter += 362437); }
    void skip(__ultima::u64 count) { bits.leap({{2}}, count), counter += 362437 * unsigned(count); }
    // The polynomial is x^(2^67).
    void skip_subsequences(__ultima::u64 count) { bits.leap({{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count); }
};

// L'Ecuyer's combined generator, whose values run from 1 to `modulus`.
struct curandStateMRG32k3a {
    static constexpr unsigned modulus = 4294967087, other_modulus = 4294944443;
    __ultima::Recurrence<modulus, modulus - 810728, 1403580, 0> first;
    __ultima::Recurrence<other_modulus, other_modulus - 1370589, 0, 527612> second;
    __ultima::SpareNormals normals;
    char padding[8];

    void seed(__ultima::u64 seed) { first.seed(seed), second.seed(seed); }

    // Stretched to 32 bits.
    unsigned next() {
        unsigned a = first.step(), b = second.step();
        return __ultima::u64(a > b ? a - b : a - b + modulus) * 0xffffffff / modulus;
    }

    void skip(__ultima::u64 count, int shift = 0) { first.leap(count, shift), second.leap(count, shift); }
    void skip_subsequences(__ultima::u64 count) { skip(count, 76); }
};

// Philox of Salmon and others: ten rounds on a counter of 128 bits, with the seed as the key.
struct __align__(16) curandStatePhilox4_32_10 {
    __ultima::u64 block, subsequence;
    unsigned output[4], position;
    __ultima::u64 key;
    __ultima::SpareNormals normals;

    void seed(__ultima::u64 seed) { key = seed, block = subsequence = position = 0; }

    void generate() {
        uint4 c = make_uint4(block, block >> 32, subsequence, subsequence >> 32);
        unsigned low = key, high = key >> 32;
        for (int round = 0; round < 10; round++, low += 0x9e3779b9, high += 0xbb67ae85) {
            c = make_uint4(__umulhi(0xcd9e8d57, c.z) ^ c.y ^ low, 0xcd9e8d57 * c.z,
                           __umulhi(0xd2511f53, c.x) ^ c.w ^ high, 0xd2511f53 * c.x);
        }
        output[0] = c.x, output[1] = c.y, output[2] = c.z, output[3] = c.w;
    }

    unsigned next() {
        unsigned result = output[position];
        if (++position == 4) skip(0);
        return result;
    }

    void skip(__ultima::u64 count) {
        position += count % 4;
        __ultima::u64 blocks = count / 4 + position / 4;
        position %= 4, block += blocks;
        skip_subsequences(block < blocks);
    }

    void skip_subsequences(__ultima::u64 count) { subsequence += count, generate(); }
};

struct curandStateSobol32 : __ultima::Sobol<unsigned> {};
struct curandStateScrambledSobol32 : __ultima::Sobol<unsigned> {};
struct curandStateSobol64 : __ultima::Sobol<__ultima::u64> {};
struct curandStateScrambledSobol64 : __ultima::Sobol<__ultima::u64> {};

#pragma clang force_cuda_host_device end
