//> uint counters[2]
//> int tickets[5]
//> run atomics_wrapping<<<1, 23>>>(counters, tickets)
//> expect counters = 3 2
//> expect tickets = 5 5 5 4 4
__global__ void atomics_wrapping(unsigned *counters, int *tickets) {
    atomicAdd(tickets + atomicInc(counters, 4), 1);
    atomicDec(counters + 1, 4);
}
