// The table by which `rescale.cl` resamples one axis. LANES is 1.

// Result `j` lies at `offset + (j + origin) * step`. It has `repeats` entries in each of the TAPS
// rows, one for each of the elements that share an index along the axis.
KERNEL list_taps(global Index* taps, global Real* weights, long entries, long repeats, long extent,
                 Place offset, Place origin, Place step, long padding, long mode) {
    FOR_EACH(entry, entries) {
        long j = entry;
        const long repeat = take_digit(&j, repeats);
        Real found[TAPS];
        const Place x = offset + ((Place)j + origin) * step + (Place)padding;
        const Index first = locate(x, extent, mode, found);
        UNROLL for (int k = 0; k < TAPS; k++) {
            const long index = first == NO_TAP ? -1 : tapped(first + k, extent, mode);
            taps[k * entries + entry] = index < 0 ? -1 : index * repeats + repeat;
            weights[k * entries + entry] = first == NO_TAP ? (Real)(k == 0) : found[k];
        }
    }
}
