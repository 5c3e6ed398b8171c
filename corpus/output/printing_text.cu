//> char word = 104 105 0
//> run greet<<<1, 1>>>(word)
//> prints hi, greet: 3
__global__ void greet(const char *word) { printf("%s, %s: %d\n", word, __func__, 3); }
