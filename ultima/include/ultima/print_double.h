// Prints a double exactly on a device whose `printf` takes only floats.
#pragma once

namespace __ultima {

// The size of a double in decimal. The longest has 767 significant digits.
class Decimal {
    static constexpr unsigned base = 1000000000;
    unsigned limbs[87] = {};
    int count = 0;
    // The number of digits after the point.
    int point = 0;

    __device__ static unsigned power_of(unsigned factor, int exponent) {
        unsigned power = 1;
        while (exponent--) power *= factor;
        return power;
    }

    __device__ void multiply_add(int first, unsigned factor, unsigned long carry) {
        for (int k = first; k < count || carry; k++) {
            carry += (unsigned long)limbs[k] * factor;
            limbs[k] = carry % base;
            carry /= base;
            count = max(count, k + 1);
        }
    }

public:
    __device__ Decimal(unsigned long bits) {
        const int field = bits >> 52 & 2047, exponent = bits << 1 ? max(field, 1) - 1075 : 0;
        multiply_add(0, 1, bits << 12 >> 12 | (unsigned long)(field > 0) << 52);
        point = max(-exponent, 0);
        for (int left = abs(exponent); left > 0; left -= 13)
            multiply_add(0, power_of(exponent < 0 ? 5 : 2, min(left, 13)), 0);
    }

    // The digit that is worth 10^place.
    __device__ unsigned digit(int place) const {
        const int at = place + point;
        return at < 0 || at >= 9 * count ? 0 : limbs[at / 9] / power_of(10, at % 9) % 10;
    }

    __device__ int first_place() const {
        for (int place = 9 * count - point; place >= -point; place--)
            if (digit(place)) return place;
        return 0;
    }

    // To the nearest, with ties to even. The digits after `place` then mean nothing.
    __device__ void round_at(int place) {
        if (digit(place - 1) < 5) return;
        const int at = place - 1 + point;
        bool breaks_tie = digit(place) & 1 || limbs[at / 9] % power_of(10, at % 9);
        for (int k = 0; k < at / 9; k++) breaks_tie |= limbs[k] != 0;
        if (digit(place - 1) > 5 || breaks_tie)
            multiply_add((place + point) / 9, 1, power_of(10, (place + point) % 9));
    }
};

__device__ inline void print_repeated(char letter, int count) {
    for (; count > 0; count--) printf("%c", letter);
}

// `flags` has a bit for each of `-+ #0`, from the lowest. `style` is e, f or g, in either case.
__device__ inline void print_double(double x, int flags, int width, int precision, int style) {
    const bool is_left = flags & 1, keeps_point = flags & 8, is_number = isfinite(x);
    const char sign = signbit(x) ? '-' : flags & 2 ? '+' : flags & 4 ? ' ' : 0;
    const int to_upper = style < 'a' ? 'A' - 'a' : 0;
    style -= to_upper;

    Decimal decimal(is_number ? __double_as_longlong(x) : 0);
    if (style == 'g') precision = max(precision - 1, 0);
    decimal.round_at(style == 'f' ? -precision : decimal.first_place() - precision);
    const int first = decimal.first_place();
    const bool has_exponent = style == 'e' || (style == 'g' && (first < -4 || first > precision));
    const int units = has_exponent ? first : 0, top = max(first, units);
    int last = style == 'f' ? -precision : first - precision;
    while (style == 'g' && !keeps_point && last < units && decimal.digit(last) == 0) last++;

    const bool has_point = keeps_point || last < units;
    const int digits = top - last + 1 + has_point + (has_exponent ? 4 + (abs(first) > 99) : 0);
    const int padding = width - (sign != 0) - (is_number ? digits : 3);
    const bool pads_with_zeros = flags & 16 && is_number && !is_left;
    print_repeated(' ', is_left || pads_with_zeros ? 0 : padding);
    print_repeated(sign, sign != 0);
    print_repeated('0', pads_with_zeros ? padding : 0);
    for (int k = 0; !is_number && k < 3; k++) printf("%c", "infnan"[3 * isnan(x) + k] + to_upper);
    for (int place = top; is_number && place >= last; place--) {
        printf("%u", decimal.digit(place));
        print_repeated('.', has_point && place == units);
    }
    if (is_number && has_exponent) printf("%c%c%02d", 'e' + to_upper, first < 0 ? '-' : '+', abs(first));
    print_repeated(' ', is_left ? padding : 0);
}

}  // namespace __ultima
